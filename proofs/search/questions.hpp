// Asks Z3 many questions about one case, each under other clauses.
#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "proofs/safety/obligations.hpp"
#include "world/errors.hpp"

namespace mondex::proofs {

/// Something to be shown of every step of one case.
struct Claim {
  bool is_safe = false;
  Clauses keeps;  ///< These hold after the step.
  Clauses uses;   ///< These, before the step, are enough to show it.
};

/// Any thread may use it, but only one at a time. The calls throw Inconclusive.
class Questions {
 public:
  Questions(const SafetyCase& about, Deadline deadline);
  ~Questions();
  Questions(const Questions&) = delete;
  Questions& operator=(const Questions&) = delete;

  /// The atoms after a step that starts within the clauses and leaves them.
  /// There are none if every step keeps them.
  std::vector<Sample> way_out(const Clauses& clauses);

  /// Does the claim follow from the clauses? If so, it notes which it used.
  bool prove(Claim& claim, const Clauses& assumed);
  /// The atoms before the step that refuted the last claim.
  std::vector<Sample> refuting_state();

  /// The words for each expected thing that the clauses rule out.
  std::vector<std::string> never(const Clauses& invariant);

 private:
  bool possible(Bool formula, const Clauses& assumed);
  void name_atoms(std::vector<AtomTerms>& points);
  [[nodiscard]] std::vector<Sample> samples_at(
      const std::vector<AtomTerms>& points) const;

  Context context_;
  std::string operation_;
  Deadline deadline_;
  AroundStep around_;
  Bool safe_;
  Solver solver_{{}, 1};
  /// The symbol that switches each clause on, before the step.
  std::map<Clause, Term> switches_;
  std::size_t named_ = 0;
};

using AllQuestions = std::vector<std::unique_ptr<Questions>>;

AllQuestions questions_about(const std::vector<SafetyCase>& cases,
                             Deadline deadline, unsigned threads);

}  // namespace mondex::proofs
