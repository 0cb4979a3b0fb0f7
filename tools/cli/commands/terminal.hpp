// Checks of the terminal: `mondex explore --terminal` and `mondex estimate`.
#pragma once

#include "props/terminal/estimate.hpp"
#include "tools/cli/commands/explore.hpp"

namespace mondex::cli {

/// `explore`, which `--terminal` turns to the terminal.
struct AnyExploreCommand : ExploreCommand {
  bool terminal = false;
  unsigned retries = 2;

  [[nodiscard]] Exit run() const;
};

struct EstimateCommand {
  props::EstimateOptions options;
  unsigned retries = options.retries;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

}  // namespace mondex::cli
