// Lets a user follow a long search and stop it.
#pragma once

#include "props/search/search.hpp"

namespace mondex::cli {

/// While it exists, a search on this budget shows its progress on a terminal,
/// and Ctrl-C stops it cleanly. Another, a second or more later, kills it.
class ProgressWatch {
 public:
  ProgressWatch();
  explicit ProgressWatch(props::Budget& budget);
  ~ProgressWatch();
  ProgressWatch(const ProgressWatch&) = delete;
  ProgressWatch& operator=(const ProgressWatch&) = delete;

  /// Set by Ctrl-C.
  static const std::atomic<bool>* interrupted();
};

}  // namespace mondex::cli
