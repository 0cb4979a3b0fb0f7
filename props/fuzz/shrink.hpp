// The ways to make a run simpler.
#pragma once

#include <rapidcheck/Seq.h>
#include <rapidcheck/Shrinkable.h>

#include "spec/protocol.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::props {

/// Runs with fewer steps, fewer names or smaller numbers, boldest first. Each
/// is strictly simpler, so shrinking ends.
rc::Seq<world::Scenario> simpler_runs(const spec::Protocol<>& protocol,
                                      const world::Scenario& run);

/// The run, with `simpler_runs` as its shrinks, and theirs in turn.
rc::Shrinkable<world::Scenario> shrinkable(const spec::Protocol<>& protocol,
                                           world::Scenario run);

}  // namespace mondex::props
