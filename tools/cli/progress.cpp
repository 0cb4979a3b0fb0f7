#include "tools/cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <csignal>

#include "tools/cli/output.hpp"

namespace mondex::cli {
namespace {

constexpr const char* kClearLine = "\r\033[K";

std::atomic<bool> ctrl_c = false;

using Clock = std::chrono::steady_clock;
std::atomic<Clock::time_point> first_ctrl_c;

// One key press can arrive twice, through a wrapper such as `timeout`. Only a
// later one means that the user will not wait for a clean stop.
void on_interrupt(int signal) {
  const Clock::time_point now = Clock::now();
  Clock::time_point first{};
  ctrl_c = true;
  if (first_ctrl_c.compare_exchange_strong(first, now)) return;
  if (now - first < std::chrono::seconds(1)) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void show(const props::Progress& progress) {
  fmt::print(stderr, "{}{} states, depth {}, {:.0f} s, {} MiB", kClearLine,
             grouped(progress.states), progress.depth, progress.seconds,
             grouped(progress.peak_bytes >> 20U));
}

}  // namespace

ProgressWatch::ProgressWatch() { std::signal(SIGINT, on_interrupt); }

ProgressWatch::ProgressWatch(props::Budget& budget) : ProgressWatch() {
  budget.interrupted = interrupted();
  if (isatty(STDERR_FILENO) != 0) budget.on_progress = show;
}

const std::atomic<bool>* ProgressWatch::interrupted() { return &ctrl_c; }

ProgressWatch::~ProgressWatch() {
  std::signal(SIGINT, SIG_DFL);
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
