// Looks for an input on which some code differs between the two domains.
#pragma once

#include <set>

#include "proofs/symbolic/paths.hpp"

namespace mondex::proofs {

/// One word of a native record, and its term in the symbolic one.
struct Twin {
  Term symbolic = nullptr;
  void* native = nullptr;
  std::size_t size = 0;
};

void add_twins(std::vector<Twin>& twins, auto& native, const auto& symbolic) {
  zip([&](auto& word,
          const auto& its) { twins.push_back({its.term, &word, sizeof word}); },
      native, symbolic);
}

/// A rule or a property, which has been followed on symbols.
struct InBothDomains {
  Followed paths;
  /// The inputs for which the proof says anything.
  Bool meaningful;
  /// Our own code computes these truths too, so they are not aimed at.
  std::set<Term> usual;

  std::vector<Twin> inputs;
  /// Gets what the prover makes of the inputs, and then runs the native code.
  std::vector<Twin> expected;
  std::function<void()> run_natively;
  std::vector<Twin> actual;
};

/// If it finds a difference, the native records are left showing it. Throws
/// Inconclusive if Z3 can neither find an input that it needs nor rule it out.
bool differs(const InBothDomains& code,
             const std::set<std::uint64_t>& literals);

}  // namespace mondex::proofs
