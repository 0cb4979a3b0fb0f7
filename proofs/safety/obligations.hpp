// What must be proved of the initial state and of each step for the money to be
// safe. A verdict of `safe` rests on this file and on what it includes, which
// docs/assurance.md lists, and not on the search that chose the clauses.
#pragma once

#include <string>

#include "proofs/jobs.hpp"
#include "proofs/safety/atoms.hpp"

namespace mondex::proofs {

/// The atoms of one family at one point of a symbolic world.
struct AtomTerms {
  Family family{};
  Bool applies;
  std::vector<Bool> truths;
};

/// The atoms at the points where an invariant is assumed, and at the arbitrary
/// points, one for each family, where it is to be proved.
struct AroundStep {
  std::vector<AtomTerms> before;
  std::vector<AtomTerms> after;
};

Bool holds_at(const std::vector<AtomTerms>& points, const Clause& clause);
Bool holds_at(const std::vector<AtomTerms>& points, const Clauses& clauses);

/// How the logs of the purses that do not act are modelled. Arbitrary sets
/// allow every world that slots do, and are quicker to ask about.
enum class Logs : std::uint8_t { as_slots, as_sets };

/// The initial state, or any step of one operation.
struct SafetyCase {
  std::string operation;
  /// States all that safety asks of it, and says where the invariant comes in.
  std::function<AroundStep(Theory&, Logs)> state;
};

/// Both arguments must outlive the cases.
std::vector<SafetyCase> safety_cases(const spec::Protocol<Symbolic>& protocol,
                                     const Vocabulary& vocabulary);

/// The obligations which show that the clauses are an invariant, and that with
/// them every step is safe.
std::vector<Job> safety_jobs(const std::vector<SafetyCase>& cases,
                             const Clauses& invariant);

}  // namespace mondex::proofs
