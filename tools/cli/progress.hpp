// Lets a user follow a long command and stop it.
#pragma once

#include "props/search/search.hpp"

namespace mondex::cli {

/// From now on, Ctrl-C, SIGTERM and the end of this many seconds (0 for never)
/// ask the engines to stop: see world/stop.hpp. A second signal, at least a
/// second later, kills the process.
void stop_cleanly(double seconds = 0);

/// While it exists, a search or a fuzzing shows its progress on stderr: in
/// place on a terminal, and otherwise as an occasional line.
class ProgressWatch {
 public:
  ProgressWatch() = default;
  /// Shows the progress of a search on this budget.
  explicit ProgressWatch(props::Budget& budget);
  ~ProgressWatch();
  ProgressWatch(const ProgressWatch&) = delete;
  ProgressWatch& operator=(const ProgressWatch&) = delete;

  void show(double seconds, const std::string& line) const;

 private:
  mutable double due_ = 5;
};

/// Says why a search was cut off, and how far it had come.
std::string how_far(const props::Statistics& s);

}  // namespace mondex::cli
