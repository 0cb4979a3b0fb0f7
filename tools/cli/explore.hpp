// `mondex explore`.
#pragma once

#include "props/explore.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

struct ExploreCommand {
  world::Bounds bounds;
  bool has_bounds = false;  ///< otherwise the defaults are explored
  props::ExploreOptions options;
  std::string trace;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

}  // namespace mondex::cli
