// The candidates for an invariant: every short clause that no sample falsifies.
#pragma once

#include <set>

#include "proofs/safety/clauses.hpp"

namespace mondex::proofs {

struct Samples {
  std::size_t atoms = 0;
  std::set<AtomSet> seen;  ///< Each has the atoms that were true.
};

/// Clauses that together say as much as all those of at most `size` atoms that
/// hold of every sample. The shortest come first.
Clauses candidates(Family family, const Samples& samples, int size);

}  // namespace mondex::proofs
