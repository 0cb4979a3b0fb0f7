// Has Z3 look for a short run of two purses, and one stolen card if there is a
// thief, that ends in an unsafe step. Every number in it is a symbol, so it
// finds faults that need rare ones.
#pragma once

#include <optional>

#include "proofs/search/questions.hpp"
#include "spec/protocol.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::proofs {

/// Gives the attack in a run, if the run does harm on machine words.
using Replay =
    std::function<std::optional<world::Scenario>(const world::Scenario&)>;

/// Tries longer and longer runs, until the deadline.
std::optional<world::Scenario> unroll(const spec::Protocol<Symbolic>& protocol,
                                      Deadline deadline, const Replay& replay);

}  // namespace mondex::proofs
