// Finds an inductive invariant, by the method of DistAI and DuoAI (Yao and
// others, OSDI 2021 and 2022): guess from samples, and weaken until it holds.
#pragma once

#include "proofs/search/candidates.hpp"
#include "proofs/search/questions.hpp"

namespace mondex::proofs {

/// The strongest inductive invariant that clauses of at most `size` atoms can
/// state. It does not depend on the samples, which only make it quicker to
/// find.
Clauses strongest_invariant(AllQuestions& cases, ByFamily<Samples> samples,
                            int size, unsigned threads);

}  // namespace mondex::proofs
