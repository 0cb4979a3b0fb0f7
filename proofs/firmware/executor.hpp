// Follows every path through one call of a card's program.
#pragma once

#include "proofs/firmware/machine.hpp"

namespace mondex::firmware {

struct Run {
  /// The paths that returned, each checked.
  std::vector<State> ends;
  /// The paths that need no proof.
  std::vector<Path> excused;
  /// The paths that met a limit, and which it was.
  std::vector<std::pair<Path, std::string>> unfinished;
};

/// Passes on what the setting's `require` throws.
Run run(Setting& setting, State entry);

}  // namespace mondex::firmware
