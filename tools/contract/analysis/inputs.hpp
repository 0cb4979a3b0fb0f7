// A step and the moment before it as symbols, so that Z3 can choose them.
#pragma once

#include "tools/contract/language/contract.hpp"
#include "tools/contract/reach/reachability.hpp"

namespace mondex::contract {

/// The truth of everything that the clauses can ask.
struct Input {
  /// Has the step at least this many repeats of this action?
  std::map<std::pair<Id, std::size_t>, Term> has;
  std::map<Id, Term> props;
  std::map<Id, Term> possible;  ///< by atom
};

/// The inputs that give these answers all have the same result.
struct Case {
  std::map<Letter, bool> letters;
  std::map<Id, bool> possible;
  Clause result = kFalse;
};

class Inputs {
 public:
  using Function = std::function<Clause(const Moment&, const Step&)>;

  explicit Inputs(Contract& contract);

  [[nodiscard]] Contract& contract() const { return contract_; }
  [[nodiscard]] const Input& now() const { return now_; }
  /// The same moment, with new symbols for the step.
  [[nodiscard]] Input another_step() const;

  /// Is it a step at all, with no two exclusive actions?
  [[nodiscard]] Term is_step(const Input& input) const;
  [[nodiscard]] Term matches(Id guard, const Input& input) const;
  [[nodiscard]] Term is_among(const std::vector<Case>& cases,
                              const Input& input) const;

  /// Runs the function on one input of each kind that it tells apart. So the
  /// meaning of a clause is never written a second time for Z3.
  std::vector<Case> cases_of(const Function& function);

  [[nodiscard]] Props props_in(const Values& values) const;
  /// One line for each step of the run.
  [[nodiscard]] std::vector<std::string> log_of(const Run& run) const;

 private:
  [[nodiscard]] Step step_in(const Values& values) const;
  Case case_in(const Values& values, const Function& function);

  Contract& contract_;
  Input now_;
  std::vector<Term> symbols_;
  SatSolver solver_;
};

}  // namespace mondex::contract
