// Obligations that share their hypotheses.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "proofs/smt/solver.hpp"

namespace mondex::proofs {

struct Goal {
  std::string name;  ///< level/operation/conjunct
  Bool formula;
  bool is_witness = false;  ///< must be possible, rather than always true

  /// Satisfiable for a witness that exists, or a claim that is false.
  [[nodiscard]] Bool query() const { return is_witness ? formula : !formula; }
};

class Theory {
 public:
  /// Invariants in `dropped` are neither assumed nor proved.
  Theory(std::string operation, const std::set<std::string>& dropped)
      : operation_(std::move(operation)), dropped_(dropped) {}

  void assume(Bool hypothesis) { hypotheses_.push_back(hypothesis.term); }
  /// Claims of one name are conjoined.
  void prove(const std::string& level, const std::string& name, Bool claim);
  void witness(const std::string& level, const std::string& name, Bool formula);

  // The `check` arguments that the specification's functions take.
  auto assuming() {
    return [this](const char* name, Bool truth) {
      if (!dropped_.contains(name)) assume(truth);
    };
  }
  auto proving(const char* level, Bool premise = true) {
    return [=, this](const char* name, Bool truth) {
      if (!dropped_.contains(name)) prove(level, name, implies(premise, truth));
    };
  }

  /// What was assumed, and the types of all symbols made so far.
  [[nodiscard]] std::vector<Term> hypotheses() const;
  [[nodiscard]] const std::vector<Goal>& goals() const { return goals_; }

  /// Tells a counterexample to a claim in the protocol's words.
  std::function<std::vector<std::string>(const Solution&, Bool claim)> tell;

 private:
  std::string operation_;
  const std::set<std::string>& dropped_;
  std::vector<Term> hypotheses_;
  std::vector<Goal> goals_;
};

}  // namespace mondex::proofs
