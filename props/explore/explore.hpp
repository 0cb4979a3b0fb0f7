// Visits every state of a bounded scenario, at one level.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "props/search/search.hpp"
#include "world/lockstep/lockstep.hpp"
#include "world/machine/bounds.hpp"
#include "world/scenario/scenario.hpp"
#include "world/verdict.hpp"

namespace mondex::props {

enum class Level : std::uint8_t { concrete, intermediate, abstract };

struct ExploreOptions {
  Level level = Level::concrete;
  world::Checks checks = world::Checks::all;
  bool symmetry = false;
  Budget budget;
};

struct Witness {
  std::string name;
  /// A shortest run that shows it, if the search met one.
  std::optional<std::vector<std::string>> steps;
  std::optional<world::Scenario> trace;  ///< at the concrete level
};

struct Exploration {
  world::Bounds bounds;
  world::Checks checks{};  ///< Those that were made.
  world::Verdict verdict = world::Verdict::holds;
  Statistics statistics;
  std::vector<std::pair<std::string, std::uint64_t>> fired;
  std::vector<Witness> witnesses;
  /// A shortest run to a violation, in words.
  std::vector<std::string> violation;
  /// The same run, to replay. Only the concrete level has one.
  std::optional<world::Scenario> trace;
};

/// Throws BadInput for bounds that it does not take.
Exploration explore(const spec::Protocol<>& protocol,
                    const world::Bounds& bounds, const ExploreOptions& options);

/// What to explore when nobody says.
std::vector<world::Bounds> default_bounds(Level level);

}  // namespace mondex::props
