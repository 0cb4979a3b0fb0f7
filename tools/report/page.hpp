// One HTML page that needs nothing else, and works offline.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "world/scenario/replay.hpp"

namespace mondex::report {

struct Run {
  std::string title;
  world::Replay replay;
};

/// `findings` has a verdict and a summary, and may have what `check --json`
/// says of each engine.
std::string page(const std::string& title,
                 const nlohmann::ordered_json& findings,
                 const std::vector<Run>& runs);

}  // namespace mondex::report
