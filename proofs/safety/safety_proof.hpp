// Tries to prove that a protocol is safe, with an invariant that it finds.
#pragma once

#include "proofs/prover.hpp"
#include "proofs/search/questions.hpp"
#include "proofs/search/samples.hpp"
#include "proofs/search/words.hpp"

namespace mondex::proofs {

struct SafetyOptions {
  Vocabulary vocabulary;
  RandomRuns runs;
  Deadline deadline;
  Options proving;
  Clauses first_guess{};
  /// Otherwise the proof holds only if the first guess is enough as it stands.
  bool searches = true;
};

/// All that has to be found for a proof. Checking it needs no search.
struct Argument {
  Vocabulary vocabulary;
  AtomWords words;
  Clauses invariant;
  Recoveries recoveries;
};

struct SafetyProof {
  /// The obligations under the invariant that was found. If it is too weak they
  /// show where. There are none if the search did not finish.
  Report report;
  Argument argument{};    ///< Only one that suffices is kept.
  std::string undecided;  ///< Why the search did not finish.

  /// What the invariant rules out, although it was written to happen.
  std::vector<std::string> notes;

  /// Whether every obligation of every case has been proved.
  bool holds = false;
};

SafetyProof check_argument(const spec::Protocol<Symbolic>& protocol,
                           const Argument& argument, const Options& options);

/// Both protocols must check the same claims.
SafetyProof prove_safety(const spec::Protocol<>& native,
                         const spec::Protocol<Symbolic>& symbolic,
                         const SafetyOptions& options);

}  // namespace mondex::proofs
