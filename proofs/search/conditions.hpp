// Reads off the conditions on which a variant's code branches and ours does
// not. A variant may be safe only because of one, and unsafe only where one
// holds, so both the proof and the search for an attack need them.
#pragma once

#include <set>
#include <vector>

#include "proofs/safety/expression.hpp"
#include "proofs/symbolic/paths.hpp"
#include "spec/protocol.hpp"
#include "world/scenario/rare_numbers.hpp"

namespace mondex::proofs {

struct OwnConditions : Conditions {
  /// Numbers that take a rule down each of its branches.
  std::vector<world::RareNumbers> rare_numbers;
  /// Why some rule could not be followed. Then there can be no proof.
  std::string unfollowed;
};

OwnConditions own_conditions(const spec::Protocol<Symbolic>& protocol,
                             Deadline deadline = Deadline::max());

}  // namespace mondex::proofs
