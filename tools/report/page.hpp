// The report: what was found, in words, and then the runs and the proofs.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "world/scenario/replay.hpp"

namespace mondex::report {

/// A browser can still step through a run of this length.
inline constexpr std::size_t kMaxPageSteps = 25'000;

/// A run that has been replayed for the page.
struct Run {
  /// Throws BadInput if the scenario has too many steps.
  Run(std::string heading, const spec::Protocol<>& protocol,
      const world::Scenario& scenario,
      world::Checks checks = world::Checks::all);

  std::string title;
  world::Labels names;
  Limits<> limits;
  /// Its texts have marks in place of the names, and are only for the page.
  world::Replay replay;
};

/// `findings` has `verdict`, `summary`, and the keys of `cli::about_variant`.
/// Under the name of each engine that ran, it has what that engine gives as
/// JSON.
std::string page(const std::string& title,
                 const nlohmann::ordered_json& findings,
                 const std::vector<Run>& runs);

}  // namespace mondex::report
