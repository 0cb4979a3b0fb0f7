// `mondex explore`.
#pragma once

#include "props/explore/explore.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

struct ExploreCommand {
  world::Bounds bounds;
  bool has_bounds = false;  ///< otherwise the defaults are explored
  props::ExploreOptions options;
  std::string variant;
  std::string trace;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

/// Stops after the first that does not hold.
std::vector<props::Exploration> explore_each(
    const Rules<>& rules, const std::vector<world::Bounds>& worlds,
    const props::ExploreOptions& options, bool print_each);

Json to_json(const std::vector<props::Exploration>& results,
             const props::ExploreOptions& options);

}  // namespace mondex::cli
