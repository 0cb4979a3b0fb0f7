// Proves that no run of any length reaches a goal, by Bradley's method ("SAT-
// based model checking without unrolling", 2011). Frame k holds facts about the
// states within k steps. Once two frames agree, their facts hold for ever.
#pragma once

#include "tools/contract/reach/bit_system.hpp"

namespace mondex::contract {

/// The facts do not depend on the goal, so each goal gains from those before.
class Frames {
 public:
  /// With neither of these, the effort was not enough.
  struct Finding {
    bool unreachable = false;
    std::optional<std::size_t> steps;  ///< of a shortest run
  };

  explicit Frames(const BitSystem& system);

  /// `effort` is about how many questions it may ask Z3.
  Finding search(Term goal, std::uint64_t effort);

 private:
  /// The states in which some bits have these values.
  using Cube = std::vector<std::pair<std::size_t, bool>>;

  [[nodiscard]] std::vector<Term> literals(const Cube& cube, bool next) const;
  [[nodiscard]] Term outside(const Cube& cube) const;
  [[nodiscard]] bool has_first_state(const Cube& cube) const;
  Term within(std::size_t steps);
  bool can_be(const std::vector<Term>& literals);
  [[nodiscard]] Cube part_in_core(const Cube& cube, bool next) const;
  Cube states_that_force(Term formula);
  bool can_enter(Cube& cube, std::size_t frame);
  void learn(Cube cube, std::size_t frame);
  void exclude(const Cube& cube, std::size_t frame);
  bool rule_out(Term goal, std::size_t frame);
  bool closes();

  const BitSystem& system_;
  SatSolver solver_;
  std::vector<Term> next_;
  std::vector<Term> switches_;  ///< Each turns on the facts of a frame.
  /// The states that each frame is the last to exclude.
  std::vector<std::vector<Cube>> excluded_;
  std::uint64_t effort_ = 0;
};

}  // namespace mondex::contract
