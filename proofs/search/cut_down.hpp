// Cuts an invariant down to what safety needs, so that a person can read it.
#pragma once

#include <optional>

#include "proofs/search/questions.hpp"

namespace mondex::proofs {

struct CutDown {
  /// A part of the invariant that is inductive and makes every step safe.
  Clauses enough;
  /// Or else the first case that is not safe even under the whole of it.
  std::optional<std::size_t> unsafe_case;
};

CutDown cut_down(AllQuestions& cases, Clauses invariant, unsigned threads);

}  // namespace mondex::proofs
