// Runs the compiler and its tools, within limits of time and memory.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>
#include <vector>

#include "tools/variants/scratch.hpp"

namespace mondex::variants {

using Words = std::vector<std::string>;

class Process {
 public:
  /// A shell reads `program`, so it may have arguments of its own. What it
  /// prints goes to the file `log` in the folder.
  Process(std::string program, const Words& arguments, const Scratch& folder,
          const std::string& log);
  /// Ends the program, and all that it has started, if it is still running.
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Waits for the end. Throws BadInput if there is no such program, and
  /// std::runtime_error if it takes too long.
  [[nodiscard]] bool succeeds();
  [[nodiscard]] std::string output() const { return bytes_of(log_); }

 private:
  int wait();

  std::string program_;
  io::Path log_;
  std::chrono::seconds limit_;
  std::chrono::steady_clock::time_point start_;
  pid_t pid_ = 0;
};

}  // namespace mondex::variants
