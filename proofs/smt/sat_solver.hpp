// Asks Z3 many small questions about truth values alone.
#pragma once

#include <climits>
#include <set>
#include <stdexcept>

#include "proofs/smt/solver.hpp"

namespace mondex::proofs {

/// The symbols that are true in one solution.
using Values = std::set<Term>;

/// A question was not answered, because of world/stop.hpp.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class SatSolver {
 public:
  /// What is assumed while one of these lives is forgotten afterwards.
  class Scope {
   public:
    explicit Scope(SatSolver& solver);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    _Z3_solver* solver_;
  };

  SatSolver();
  ~SatSolver();
  SatSolver(const SatSolver&) = delete;
  SatSolver& operator=(const SatSolver&) = delete;

  void assume(Term formula);
  /// Returns a new symbol that is assumed to equal the formula.
  Term name_for(Term formula);

  /// Can these symbols, or negated ones, all be true? It also answers no if Z3
  /// meets more dead ends than it has `patience` for. Throws Stopped.
  bool can_be(std::span<const Term> literals, unsigned patience = UINT_MAX);

  // These read the latest solution.
  [[nodiscard]] bool holds(Term symbol) const;
  [[nodiscard]] Values true_among(std::span<const Term> symbols) const;

  /// After a no, some of the literals that are enough for it.
  [[nodiscard]] std::set<Term> core() const;

 private:
  void set_patience(unsigned patience);

  _Z3_solver* solver_;
  std::optional<Solution> solution_;
  unsigned patience_ = 0;
};

}  // namespace mondex::proofs
