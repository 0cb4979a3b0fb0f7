// What the search for a proof asks of Z3. No answer is trusted: Coq proves each
// again.
#pragma once

#include "proofs/certificate/terms.hpp"
#include "proofs/smt/solver.hpp"

namespace mondex::certificate {

struct Literal {
  Id truth;
  bool value;

  Literal operator!() const { return {truth, !value}; }
  auto operator<=>(const Literal&) const = default;
};

/// A term as a function of its largest scalar parts.
struct Application {
  Id function;
  std::vector<Id> arguments;
};

/// Is the term's head one of those whose meaning Z3 and `lia` know?
bool is_interpreted(const Node& node);

Application as_application(Terms& terms, Id id);

class Oracle {
 public:
  explicit Oracle(Terms& terms);

  /// Some of the `facts` that together imply the goal, if they do.
  std::optional<std::vector<Literal>> needed(Id goal,
                                             const std::vector<Literal>& facts);

  /// Some of these atoms that contradict each other, if they do.
  std::optional<std::vector<Literal>> clash(const std::vector<Literal>& atoms);

  /// The truth's value in the last solution that `clash` found.
  bool guess(Id truth);

 private:
  /// With `exact` the truths about logs have their meaning.
  const std::vector<proofs::Term>& encoded(Id id, bool exact);
  std::vector<proofs::Term> encode(Id id, bool exact);
  std::vector<proofs::Term> interpret(const Node& node, bool exact);
  proofs::Term switch_for(Literal literal, bool exact);
  std::optional<std::vector<Literal>> core(const std::vector<Literal>& literals,
                                           bool exact);

  Terms& terms_;
  proofs::Context context_;
  proofs::Solver solver_;
  std::optional<proofs::Solution> solution_;
  std::map<Id, bool> guesses_;
  std::map<std::pair<Id, bool>, std::vector<proofs::Term>> encoded_;
};

}  // namespace mondex::certificate
