#include "tools/variants/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <cstring>
#include <thread>

#include "world/errors.hpp"

namespace mondex::variants {
namespace {

/// The limits are 4 GiB of memory and 128 MiB a file. Diagnostics are read by
/// their English words, and the compiler's own files go where ours do.
constexpr const char* kShellSetup =
    "ulimit -v 4194304 2>/dev/null; ulimit -f 262144 2>/dev/null; "
    "export LC_ALL=C TMPDIR=\"$1\"; shift; ";

std::chrono::seconds time_limit() {
  const char* given = std::getenv("MONDEX_COMPILE_SECONDS");
  if (given == nullptr) return std::chrono::seconds(120);
  const char* end = given + std::strlen(given);
  std::uint16_t seconds = 0;
  if (std::from_chars(given, end, seconds).ptr != end || seconds == 0) {
    throw world::BadInput(
        "MONDEX_COMPILE_SECONDS must be a whole number from 1 to 65535");
  }
  return std::chrono::seconds(seconds);
}

/// The process leads a group of its own, so that its children end with it.
pid_t spawn(Words words, const io::Path& log) {
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, log.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&files, 1, 2);
  posix_spawnattr_t group;
  posix_spawnattr_init(&group);
  posix_spawnattr_setflags(&group, POSIX_SPAWN_SETPGROUP);
  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, "/bin/sh", &files, &group, argv.data(), environ);
  posix_spawnattr_destroy(&group);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) io::fail("run", "/bin/sh", error);
  return pid;
}

}  // namespace

Process::Process(std::string program, const Words& arguments,
                 const Scratch& folder, const std::string& log)
    : program_(std::move(program)),
      log_(folder.path() / log),
      limit_(time_limit()),
      start_(std::chrono::steady_clock::now()) {
  // The path of a program is one word, whatever spaces it has.
  const bool is_path = access(program_.c_str(), X_OK) == 0;
  const std::string command = is_path ? "\"$0\"" : program_;
  Words words{"sh", "-c", kShellSetup + command + " \"$@\"", program_,
              folder.path()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  // If our parent ignores this signal, no exit status would reach us.
  std::signal(SIGCHLD, SIG_DFL);
  pid_ = spawn(std::move(words), log_);
}

Process::~Process() {
  if (pid_ == 0) return;
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

int Process::wait() {
  int status = 0;
  while (waitpid(pid_, &status, WNOHANG) != pid_) {
    Scratch::check_interrupt();
    if (std::chrono::steady_clock::now() - start_ > limit_) {
      throw world::Inconclusive(
          fmt::format("'{}' was still compiling the variant after {} s; "
                      "MONDEX_COMPILE_SECONDS sets this limit",
                      program_, limit_.count()));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  pid_ = 0;
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

bool Process::succeeds() {
  constexpr int kNotExecutable = 126;
  constexpr int kNotFound = 127;
  const int status = wait();
  if (status == kNotExecutable || status == kNotFound) {
    throw world::BadInput(fmt::format(
        "cannot run '{}'; a variant's file needs a C++20 compiler and "
        "binutils, so install g++ or set CXX",
        program_));
  }
  return status == 0;
}

}  // namespace mondex::variants
