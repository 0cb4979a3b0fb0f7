// Tries to prove that a protocol is safe, with an invariant that it finds.
#pragma once

#include "proofs/prover.hpp"
#include "proofs/search/questions.hpp"
#include "proofs/search/samples.hpp"

namespace mondex::proofs {

struct SafetyOptions {
  Vocabulary vocabulary;
  RandomRuns runs;
  Deadline deadline;
  Options proving;
};

/// The clauses about one family, as sentences.
struct InvariantPart {
  std::string about;  ///< Such as "every payment".
  std::vector<std::string> clauses;
};

struct SafetyProof {
  /// The obligations under the invariant that was found. If it is too weak they
  /// show where. There are none if the search did not finish.
  Report report;
  std::vector<InvariantPart> invariant;  ///< Only one that suffices is kept.
  std::string undecided;                 ///< Why the search did not finish.

  Recoveries recoveries;
  /// What the invariant rules out, although it was written to happen.
  std::vector<std::string> notes;

  /// Whether every obligation of every case has been proved.
  bool holds = false;
};

/// Both protocols must check the same claims.
SafetyProof prove_safety(const spec::Protocol<>& native,
                         const spec::Protocol<Symbolic>& symbolic,
                         const SafetyOptions& options);

}  // namespace mondex::proofs
