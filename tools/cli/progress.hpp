// Lets a user follow a long search and stop it.
#pragma once

#include "props/search/search.hpp"

namespace mondex::cli {

/// While it exists, a search on this budget shows its progress on a terminal,
/// and Ctrl-C stops it cleanly. A second Ctrl-C, at least a second later, kills
/// the process.
class ProgressWatch {
 public:
  ProgressWatch();
  explicit ProgressWatch(props::Budget& budget);
  ~ProgressWatch();
  ProgressWatch(const ProgressWatch&) = delete;
  ProgressWatch& operator=(const ProgressWatch&) = delete;

  /// Returns the flag that Ctrl-C sets.
  static const std::atomic<bool>* interrupted();
};

/// Says why a search was cut off, and how far it had come.
std::string how_far(const props::Statistics& s);

}  // namespace mondex::cli
