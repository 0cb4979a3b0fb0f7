#include "tools/cli/watch.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "tools/cli/output.hpp"

namespace mondex::cli {
namespace {

constexpr const char* kClearLine = "\r\033[K";

std::atomic<bool> ctrl_c = false;

void on_interrupt(int /*signal*/) { ctrl_c = true; }

void show(const props::Progress& progress) {
  fmt::print(stderr, "{}{} states, depth {}, {:.0f} s, {} MiB", kClearLine,
             grouped(progress.states), progress.depth, progress.seconds,
             grouped(progress.peak_bytes >> 20U));
}

}  // namespace

Watch::Watch() { std::signal(SIGINT, on_interrupt); }

Watch::Watch(props::Budget& budget) : Watch() {
  budget.interrupted = interrupted();
  if (isatty(STDERR_FILENO) != 0) budget.on_progress = show;
}

const std::atomic<bool>* Watch::interrupted() { return &ctrl_c; }

Watch::~Watch() {
  std::signal(SIGINT, SIG_DFL);
  if (isatty(STDERR_FILENO) != 0) std::fputs(kClearLine, stderr);
}

}  // namespace mondex::cli
