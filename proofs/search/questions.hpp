// Asks Z3 many questions about one case, each under other clauses.
#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "proofs/safety/obligations.hpp"
#include "world/errors.hpp"

namespace mondex::proofs {

/// What an invariant is to show: that an expected thing never happens, by the
/// words that say so, or else safety.
using Aim = std::string;
inline const Aim kSafety = "safety";

/// Something to be shown of every step of one case.
struct Lemma {
  Aim aim{};        ///< It may be empty.
  Clauses keeps{};  ///< These hold after the step.
  Clauses uses{};   ///< These, before the step, are enough to show it.
};

/// Any thread may use it, but only one at a time. The calls throw Inconclusive.
class Questions {
 public:
  Questions(const SafetyCase& about, Deadline deadline);
  ~Questions();
  Questions(const Questions&) = delete;
  Questions& operator=(const Questions&) = delete;

  /// The aims of which this case has a part.
  [[nodiscard]] const std::map<Aim, Bool>& aims() const { return aims_; }

  /// Does the lemma follow from the clauses? If so, it notes which it used.
  bool prove(Lemma& lemma, const Clauses& assumed);

  // These three are about the step that refuted the last lemma.
  [[nodiscard]] std::vector<Sample> before() const {
    return samples_at(around_.before);
  }
  [[nodiscard]] std::vector<Sample> after() const {
    return samples_at(around_.after);
  }
  [[nodiscard]] bool misses(const Aim& aim) const;

  /// The truth of every atom before that step, whether or not it applies.
  [[nodiscard]] std::vector<bool> atoms_before() const;

 private:
  [[nodiscard]] const Solution& refutation() const;
  bool possible(Bool formula, const Clauses& assumed);

  [[nodiscard]] std::vector<Sample> samples_at(
      const std::vector<AtomTerms>& points) const;

  Context context_;
  std::string operation_;
  Deadline deadline_;
  AroundStep around_;
  std::map<Aim, Bool> aims_;
  Solver solver_{{}, 1};
  std::optional<Solution> refutation_;
  /// The symbol that switches each clause on, before the step.
  std::map<Clause, Term> switches_;
};

using AllQuestions = std::vector<std::unique_ptr<Questions>>;

AllQuestions questions_about(const std::vector<SafetyCase>& cases,
                             Deadline deadline, unsigned threads);

}  // namespace mondex::proofs
