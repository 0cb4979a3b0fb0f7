// Runs ordinary branching C++ on symbols, by replay.
//
// When the code converts a symbolic truth value to `bool`, a recorder decides
// and notes the condition. The code then runs again with the last untried
// decision flipped, until none is left.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "proofs/symbolic/fields.hpp"
#include "world/errors.hpp"

namespace mondex::proofs {

struct Paths {
  spec::Effect<Symbolic> effect;  ///< of whichever path is taken
  Bool covered = false;           ///< some path is taken
  Bool no_wrap = true;            ///< its arithmetic is exact
  Bool in_bounds = true;          ///< its indexes are in range
  std::vector<Bool> conditions;   ///< under which each path is taken
};

/// Paths that contradict `known` are skipped. `covered` exposes any mistake.
Paths follow_paths(const std::function<spec::Effect<Symbolic>()>& code,
                   std::span<const Term> known);

/// What a variant's property or hint says, whichever path it takes. It is taken
/// to be false wherever its arithmetic wraps, since C++ may compute natively in
/// a wider type and get another result.
Bool truth_of(Symbolic domain, const std::function<Bool()>& test);

}  // namespace mondex::proofs
