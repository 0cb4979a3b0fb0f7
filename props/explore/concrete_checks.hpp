// The specification's own predicates, applied to the explorer's worlds.
#pragma once

#include "props/explore/local_states.hpp"

namespace mondex::props {

/// Checks every invariant at every point that the world mentions.
bool invariants_hold(const PackedView& world);

/// Checks that an accepted step refines the intermediate, abstract and atomic
/// machines.
bool step_refines(const PackedView& before, const PackedView& after,
                  const spec::Step<>& step, const spec::Operation& row,
                  std::span<const Payment<>> touched);

}  // namespace mondex::props
