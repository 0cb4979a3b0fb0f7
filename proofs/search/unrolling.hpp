// Has Z3 look for a short run of two purses that ends in an unsafe step. Every
// number in it is a symbol, so it finds faults that need rare ones.
#pragma once

#include <optional>

#include "proofs/search/questions.hpp"
#include "spec/protocol.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::proofs {

/// Tries longer and longer runs, until the deadline. A step that cannot be
/// proved safe need not do harm, so the caller must replay the result.
std::optional<world::Scenario> unroll(const spec::Protocol<Symbolic>& protocol,
                                      Deadline deadline);

}  // namespace mondex::proofs
