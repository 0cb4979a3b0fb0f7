#include "tools/contract/reach/sat_solver.hpp"

#include "world/stop.hpp"

namespace mondex::contract {

Term SatSolver::name_for(Term formula) {
  const Term name = term::fresh_truth();
  assume(term::equal(name, formula));
  return name;
}

bool SatSolver::can_be(std::span<const Term> literals, unsigned patience) {
  using proofs::Answer;
  if (patience != patience_) solver_.set_patience(patience_ = patience);
  const Answer answer = solver_.check_assuming(literals);
  if (world::must_stop()) throw world::Inconclusive(world::stop_reason);
  if (answer == Answer::unknown && patience == UINT_MAX)
    throw world::Inconclusive("Z3 gave up");
  if (answer == Answer::sat) solution_.emplace(solver_.solution());
  return answer == Answer::sat;
}

bool SatSolver::holds(Term symbol) const {
  return solution_ && solution_->holds(proofs::Bool(symbol));
}

Values SatSolver::true_among(std::span<const Term> symbols) const {
  Values values;
  for (const Term symbol : symbols) {
    if (holds(symbol)) values.insert(symbol);
  }
  return values;
}

}  // namespace mondex::contract
