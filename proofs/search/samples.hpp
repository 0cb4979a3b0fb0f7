// Evaluates the atoms along real runs. Samples only choose which clauses are
// tried first: no verdict rests on them.
#pragma once

#include <functional>

#include "proofs/safety/atoms.hpp"
#include "proofs/search/candidates.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::proofs {

/// Gives the same run for the same number.
using RandomRuns = std::function<world::Scenario(std::uint64_t)>;

struct Sampled {
  ByFamily<Samples> atoms;
  /// These close each payment that was open in a sample and has a recovery.
  std::vector<spec::Recovery> recoveries;
  bool pays_itself = false;  ///< Some card has opened a payment to itself.
  std::set<spec::Op> accepted;
};

Sampled sample(const spec::Protocol<>& protocol, const Vocabulary& vocabulary,
               const RandomRuns& runs);

}  // namespace mondex::proofs
