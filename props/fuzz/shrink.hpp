// The ways to make a run simpler.
#pragma once

#include <rapidcheck/Seq.h>

#include "spec/protocol.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::props {

/// Runs with fewer steps, fewer names or smaller numbers, boldest first. Each
/// is strictly simpler, so shrinking ends.
rc::Seq<world::Scenario> simpler_runs(const spec::Protocol<>& protocol,
                                      const world::Scenario& run);

}  // namespace mondex::props
