// Asks Z3 many small questions about truth values alone.
#pragma once

#include <climits>
#include <set>

#include "proofs/smt/solver.hpp"
#include "world/errors.hpp"

namespace mondex::contract {

namespace term = proofs::term;
using proofs::Term;

/// The symbols that are true in one solution.
using Values = std::set<Term>;

class SatSolver {
 public:
  /// What is assumed while one of these lives is forgotten afterwards.
  class Scope {
   public:
    explicit Scope(SatSolver& of) : solver_(of.solver_) { solver_.push(); }
    ~Scope() { solver_.pop(); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    proofs::Solver& solver_;
  };

  void assume(Term formula) { solver_.assume(proofs::Bool(formula)); }
  /// Returns a new symbol that is assumed to equal the formula.
  Term name_for(Term formula);

  /// Can these symbols, or negated ones, all be true? It also answers no if Z3
  /// meets more dead ends than it has `patience` for. Throws Inconclusive.
  bool can_be(std::span<const Term> literals, unsigned patience = UINT_MAX);

  // These read the latest solution.
  [[nodiscard]] bool holds(Term symbol) const;
  [[nodiscard]] Values true_among(std::span<const Term> symbols) const;

  /// After a no, some of the literals that are enough for it.
  [[nodiscard]] std::set<Term> core() const { return solver_.core(); }

 private:
  proofs::Solver solver_{proofs::Logic::truths};
  std::optional<proofs::Solution> solution_;
  unsigned patience_ = UINT_MAX;
};

}  // namespace mondex::contract
