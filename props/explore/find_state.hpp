// Looks for a shortest run to a state that the user describes.
#pragma once

#include <optional>
#include <vector>

#include "props/explore/explore.hpp"

namespace mondex::props {

struct StateSearch {
  world::Bounds bounds;
  Statistics statistics;
  /// It ends with the conditions, as expectations.
  std::optional<world::Scenario> run;
};

/// All the conditions must hold in the one state. Nothing else is checked, so
/// the run may break invariants on its way. Throws BadInput.
StateSearch find_state(const spec::Protocol<>& protocol,
                       const world::Bounds& bounds,
                       const std::vector<world::Expectation>& conditions,
                       const ExploreOptions& options);

}  // namespace mondex::props
