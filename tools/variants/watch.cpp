#include "tools/variants/watch.hpp"

#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "proofs/smt/solver.hpp"

namespace mondex::variants {
namespace {

using std::chrono::nanoseconds;

constexpr int kInconclusive = 3;
/// A rule takes well under a millisecond, even on symbols.
constexpr std::chrono::seconds kCallLimit{2};
constexpr const char* kLoops =
    "did not return within 2 s of CPU time; it may loop for ever";
constexpr std::chrono::milliseconds kLookEvery{50};
constexpr unsigned kSecondsToReport = 5;
constexpr std::size_t kSignalStackBytes = 64U << 10U;
constexpr std::uintptr_t kStackGuardBytes = 1U << 20U;
constexpr std::array kCrashes = {SIGSEGV, SIGBUS,  SIGFPE,
                                 SIGILL,  SIGABRT, SIGTRAP};

/// A thread that has run the user's code.
struct Watched {
  Watched();
  ~Watched();
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;

  std::atomic<const std::string*> what = nullptr;
  std::atomic<std::uint64_t> calls = 0;
  std::atomic<const char*> fault = nullptr;
  const std::atomic<bool>& in_solver = proofs::Solver::busy();
  clockid_t clock{};
  std::uintptr_t stack_end = 0;
  /// A handler needs a stack of its own once the thread's has overflowed.
  std::vector<char> signal_stack = std::vector<char>(kSignalStackBytes);
  stack_t signal_stack_before{};

  // Only the watchdog uses these.
  std::uint64_t calls_seen = 0;
  nanoseconds time_seen{};
  nanoseconds time_in_call{};
};

struct Watchdog {
  std::mutex mutex;
  std::set<Watched*> threads;
  std::function<void(const std::string&)> report = [](const std::string& text) {
    std::fprintf(stderr, "%s\n", text.c_str());
  };
};

/// The list is never destroyed, since its thread runs until the process has
/// gone.
Watchdog& watchdog() {
  static auto* const kOnly = new Watchdog;
  return *kOnly;
}

thread_local Watched* this_watched = nullptr;
std::array<struct sigaction, NSIG> actions_before{};

std::uintptr_t end_of_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  void* lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<std::uintptr_t>(lowest);
}

Watched::Watched() : stack_end(end_of_stack()) {
  pthread_getcpuclockid(pthread_self(), &clock);
  const stack_t stack{.ss_sp = signal_stack.data(),
                      .ss_size = signal_stack.size()};
  sigaltstack(&stack, &signal_stack_before);
  this_watched = this;
  const std::scoped_lock lock(watchdog().mutex);
  watchdog().threads.insert(this);
}

Watched::~Watched() {
  sigaltstack(&signal_stack_before, nullptr);
  this_watched = nullptr;
  const std::scoped_lock lock(watchdog().mutex);
  watchdog().threads.erase(this);
}

/// Time is CPU time, so that a busy or suspended machine does not look like a
/// loop. What Z3 takes to decide a branch is not the rule's.
bool has_overrun(Watched& thread) {
  timespec time{};
  clock_gettime(thread.clock, &time);
  const nanoseconds now =
      std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
  const nanoseconds passed = now - std::exchange(thread.time_seen, now);
  const std::uint64_t calls = thread.calls;
  if (std::exchange(thread.calls_seen, calls) != calls) {
    thread.time_in_call = {};
  } else if (!thread.in_solver) {
    thread.time_in_call += passed;
  }
  return thread.time_in_call > kCallLimit;
}

[[noreturn]] void end_command(const std::string& message) {
  // Were the report to block on a lock that the user's code holds, this would
  // still end the command.
  std::signal(SIGALRM, [](int) { _exit(kInconclusive); });
  alarm(kSecondsToReport);
  if (ftrylockfile(stdout) == 0) {
    std::fflush(stdout);
    funlockfile(stdout);
  }
  watchdog().report(message);
  _exit(kInconclusive);
}

void look_at_threads() {
  const std::scoped_lock lock(watchdog().mutex);
  for (Watched* thread : watchdog().threads) {
    const char* fault = thread->fault;
    const std::string* what = thread->what;
    if (what == nullptr) continue;
    if (fault != nullptr) end_command(*what + " " + fault);
    if (has_overrun(*thread)) end_command(*what + " " + kLoops);
  }
}

const char* cause_of(int signal, const siginfo_t& info) {
  if (signal == SIGFPE) return "divided by zero";
  if (signal == SIGABRT) return "called abort, or failed an assertion";
  if (signal == SIGILL || signal == SIGTRAP) {
    return "crashed on undefined behaviour, such as a division by zero";
  }
  const auto address = reinterpret_cast<std::uintptr_t>(info.si_addr);
  const std::uintptr_t end = this_watched->stack_end;
  const bool near_end =
      address + kStackGuardBytes > end && address < end + kStackGuardBytes;
  return near_end ? "overflowed the stack" : "crashed on a bad address";
}

void on_crash(int signal, siginfo_t* info, void* /*context*/) {
  if (this_watched != nullptr && this_watched->what != nullptr) {
    Running::fail(cause_of(signal, *info));
  }
  // The crash is not in the user's code, so it takes its usual course.
  sigaction(signal, &actions_before[static_cast<std::size_t>(signal)], nullptr);
  std::raise(signal);
}

void start_watchdog() {
  struct sigaction action{};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : kCrashes) {
    sigaction(signal, &action,
              &actions_before[static_cast<std::size_t>(signal)]);
  }
  std::thread([] {
    for (;;) {
      std::this_thread::sleep_for(kLookEvery);
      look_at_threads();
    }
  }).detach();
}

Watched& watch_this_thread() {
  if (this_watched != nullptr) return *this_watched;
  static std::once_flag started;
  std::call_once(started, start_watchdog);
  thread_local Watched watched;
  return watched;
}

}  // namespace

void report_faults_with(std::function<void(const std::string&)> report) {
  watchdog().report = std::move(report);
}

Running::Running(const std::string& what) : outer_(watch_this_thread().what) {
  ++this_watched->calls;
  this_watched->what = &what;
}

Running::~Running() { this_watched->what = outer_; }

// A signal handler may not allocate or print, so the watchdog does that.
void Running::fail(const char* cause) {
  if (this_watched == nullptr || this_watched->what == nullptr) {
    _exit(kInconclusive);
  }
  this_watched->fault = cause;
  for (;;) pause();
}

}  // namespace mondex::variants

/// The linker sends a variant's calls of exit to a function of this name.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[noreturn]] void __wrap_exit(int /*status*/) {
  mondex::variants::Running::fail("called exit");
}
