#include "tools/cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "tools/cli/output.hpp"
#include "world/stop.hpp"

namespace mondex::cli {
namespace {

constexpr const char* kClearLine = "\r\033[K";

using Clock = std::chrono::steady_clock;
std::atomic<Clock::time_point> first_signal;

void ask_to_stop(const char* why) {
  const char* none = nullptr;
  world::stop_reason.compare_exchange_strong(none, why);
}

// One key press can arrive twice, through a wrapper such as `timeout`. Only a
// later one means that the user will not wait for a clean stop.
void on_signal(int signal) {
  const Clock::time_point now = Clock::now();
  Clock::time_point first{};
  ask_to_stop("interrupted");
  if (first_signal.compare_exchange_strong(first, now)) return;
  if (now - first < std::chrono::seconds(1)) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::string line_of(const props::Progress& progress) {
  return fmt::format("{} states, depth {}, {:.0f} s, {} MiB",
                     grouped(progress.states), progress.depth, progress.seconds,
                     grouped(progress.peak_bytes >> 20U));
}

}  // namespace

void stop_cleanly(double seconds) {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  if (seconds == 0) return;
  std::thread([seconds] {
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    ask_to_stop("the time limit was reached");
  }).detach();
}

ProgressWatch::ProgressWatch(props::Budget& budget) {
  budget.on_progress = [this](const props::Progress& progress) {
    show(progress.seconds, line_of(progress));
  };
}

/// In a file the lines come after 5 s, 10 s, 20 s and so on, and then once a
/// minute.
void ProgressWatch::show(double seconds, const std::string& line) const {
  if (isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr, "{}{}", kClearLine, line);
  } else if (seconds >= due_) {
    due_ = seconds + std::min(seconds, 60.0);
    fmt::print(stderr, "{}\n", line);
  }
}

ProgressWatch::~ProgressWatch() {
  if (isatty(STDERR_FILENO) != 0) std::fputs(kClearLine, stderr);
}

std::string how_far(const props::Statistics& s) {
  return fmt::format(
      "{}; found {}; {}", s.cut_off, counted(s.states, "state"),
      s.checked_depth
          ? fmt::format("every state to depth {} checked", *s.checked_depth)
          : "none checked");
}

}  // namespace mondex::cli
