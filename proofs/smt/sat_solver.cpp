#include "proofs/smt/sat_solver.hpp"

#include <z3.h>

#include "proofs/smt/stoppable.hpp"
#include "world/stop.hpp"

namespace mondex::proofs {
namespace {

Z3_context z3() { return Context::current().z3(); }

}  // namespace

SatSolver::Scope::Scope(SatSolver& solver) : solver_(solver.solver_) {
  Z3_solver_push(z3(), solver_);
}

SatSolver::Scope::~Scope() { Z3_solver_pop(z3(), solver_, 1); }

SatSolver::SatSolver() : solver_(Z3_mk_simple_solver(z3())) {
  Z3_solver_inc_ref(z3(), solver_);
  set_patience(UINT_MAX);
}

SatSolver::~SatSolver() { Z3_solver_dec_ref(z3(), solver_); }

void SatSolver::set_patience(unsigned patience) {
  const auto key = [](const char* name) {
    return Z3_mk_string_symbol(z3(), name);
  };
  Z3_params params = Z3_mk_params(z3());
  Z3_params_inc_ref(z3(), params);
  Z3_params_set_uint(z3(), params, key("max_conflicts"), patience);
  Z3_params_set_bool(z3(), params, key("ctrl_c"), false);
  Z3_params_set_uint(z3(), params, key("relevancy"), 0);
  Z3_solver_set_params(z3(), solver_, params);
  Z3_params_dec_ref(z3(), params);
  patience_ = patience;
}

void SatSolver::assume(Term formula) {
  Z3_solver_assert(z3(), solver_, formula);
}

Term SatSolver::name_for(Term formula) {
  const Term name = term::fresh_truth();
  assume(term::equal(name, formula));
  return name;
}

bool SatSolver::can_be(std::span<const Term> literals, unsigned patience) {
  if (patience != patience_) set_patience(patience);
  const Z3_lbool answer = stoppable_check(z3(), solver_, literals);
  if (world::must_stop()) throw Stopped(world::stop_reason);
  if (answer == Z3_L_UNDEF && patience == UINT_MAX) throw Stopped("Z3 gave up");
  if (answer == Z3_L_TRUE)
    solution_.emplace(Z3_solver_get_model(z3(), solver_));
  return answer == Z3_L_TRUE;
}

bool SatSolver::holds(Term symbol) const {
  return solution_ && solution_->holds(Bool(symbol));
}

Values SatSolver::true_among(std::span<const Term> symbols) const {
  Values values;
  for (const Term symbol : symbols) {
    if (holds(symbol)) values.insert(symbol);
  }
  return values;
}

std::set<Term> SatSolver::core() const { return core_of(z3(), solver_); }

}  // namespace mondex::proofs
