// Finds an inductive invariant. As in IC3, each clause is added to rule out a
// state from which a step goes wrong. As in DistAI (Yao and others, OSDI 2021),
// the clauses are guessed from samples of real runs.
#pragma once

#include "proofs/search/candidates.hpp"
#include "proofs/search/questions.hpp"

namespace mondex::proofs {

/// A state that no clause rules out, and from which a step misses the aim.
struct Obstacle {
  std::size_t in_case = 0;
  std::vector<bool> atoms;  ///< See Questions::atoms_before.
};

/// If the language can state an invariant that shows an aim,
/// it finds one. The samples only make that quicker.
class Inference {
 public:
  /// It begins with the clauses of `first_guess`, which every sample must keep.
  Inference(AllQuestions& cases, ByFamily<Samples> samples,
            const Language& language, Clauses first_guess, unsigned threads);

  /// Finds an invariant that shows the aim, or else what stands in the way.
  std::optional<Obstacle> show(const Aim& aim);

  /// The invariant for an aim that has been shown, without any clause that was
  /// found and that it can do without.
  Clauses cut_down(const Aim& aim);

 private:
  /// What one case finds out while the others are being asked too.
  struct Findings;

  [[nodiscard]] Clauses needed_for(const Aim& aim) const;
  [[nodiscard]] Lemma still_to_prove(std::size_t i, const Aim& aim,
                                     const Clauses& needed) const;
  Findings work_on(std::size_t i, Lemma lemma);
  void take_in(const std::vector<Findings>& findings);
  void try_without(const Clause& clause, const Aim& aim);

  AllQuestions& cases_;
  ByFamily<Samples> samples_;
  Language language_;
  unsigned threads_;
  Clauses guessed_;                            ///< Every sample keeps these.
  std::map<Clause, std::size_t> guessed_for_;  ///< which case
  std::vector<std::vector<Lemma>> proved_;     ///< by case
};

}  // namespace mondex::proofs
