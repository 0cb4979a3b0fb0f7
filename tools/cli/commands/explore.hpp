// The parts of `mondex explore` that `mondex check` uses too.
#pragma once

#include "props/explore/explore.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

/// Explores the worlds in turn, and stops after the first that does not hold.
std::vector<props::Exploration> explore_each(
    const spec::Protocol<>& protocol, const std::vector<world::Bounds>& worlds,
    const props::ExploreOptions& options, bool print_each);

Json to_json(const std::vector<props::Exploration>& results,
             const props::ExploreOptions& options);

}  // namespace mondex::cli
