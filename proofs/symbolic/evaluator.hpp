// Gives terms their values for one choice of their symbols, far sooner than Z3
// would.
#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include "proofs/smt/term.hpp"

namespace mondex::proofs {

/// A truth value is 0 or 1. A result means nothing if a word has wrapped or a
/// divisor is 0, which the prover rules out.
class Evaluator {
 public:
  using Place = std::size_t;

  /// Adds a term, whose symbols must take no arguments.
  Place add(Term term);
  /// Terms that are no longer wanted would slow each run. So all that were
  /// added since `size` gave this number can be dropped.
  [[nodiscard]] Place size() const { return values_.size(); }
  void shrink_to(Place size);
  /// Brings every place up to date with the symbols' values.
  void run();

  term::Wide& operator[](Place place) { return values_[place]; }

  /// The pairs of symbols that some term tests for equality.
  [[nodiscard]] const auto& equations() const { return equations_; }

 private:
  struct Gate {
    term::Operator what{};
    Place result = 0;
    std::vector<Place> operands;
  };

  [[nodiscard]] term::Wide result_of(const Gate& gate) const;

  std::unordered_map<Term, Place> places_;
  std::vector<term::Wide> values_;
  std::vector<Gate> gates_;  ///< Each comes after its operands.
  std::set<std::pair<Place, Place>> equations_;
  std::vector<Term> terms_;  ///< by their places
};

}  // namespace mondex::proofs
