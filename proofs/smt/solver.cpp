#include "proofs/smt/solver.hpp"

#include <fmt/format.h>
#include <z3.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <set>
#include <vector>

#include "proofs/smt/stoppable.hpp"

namespace mondex::proofs {
namespace {

Z3_context z3() { return Context::current().z3(); }

thread_local std::atomic<bool> checking = false;

/// Bit-vectors are quickest if each query is turned into one for a SAT solver.
Z3_solver new_solver(Logic logic) {
  if (logic != Logic::bit_vectors) return Z3_mk_simple_solver(z3());
  return Z3_mk_solver_for_logic(z3(), Z3_mk_string_symbol(z3(), "QF_FD"));
}

/// The terms keep their first order, so that the same run gives the same
/// solution.
std::vector<Term> distinct(std::span<const Term> terms) {
  std::set<Term> seen;
  std::vector<Term> kept;
  for (const Term each : terms) {
    if (seen.insert(each).second) kept.push_back(each);
  }
  return kept;
}

/// Gives up one of the preferences that conflict: the latest, since the
/// earliest are about the actor.
void drop_preference(const std::set<Term>& core,
                     std::vector<Term>& preferences) {
  auto latest = preferences.begin();
  for (auto at = preferences.begin(); at != preferences.end(); ++at) {
    if (core.contains(*at)) latest = at;
  }
  if (latest != preferences.end()) preferences.erase(latest);
}

}  // namespace

Solution::Solution(Z3_model solution) : solution_(solution) {
  Z3_model_inc_ref(z3(), solution_);
}
Solution::~Solution() { Z3_model_dec_ref(z3(), solution_); }

Term Solution::evaluate(Term term) const {
  Term value = nullptr;
  Z3_model_eval(z3(), solution_, term, /*model_completion=*/true, &value);
  return value;
}

bool Solution::holds(Bool formula) const {
  return evaluate(formula.term) == term::truth(true);
}

std::uint64_t Solution::word(Term term) const {
  std::uint64_t value = 0;
  Z3_get_numeral_uint64(z3(), evaluate(term), &value);
  return value;
}

std::string Solution::decimal(Int number) const {
  return Z3_get_numeral_string(z3(), evaluate(number.term));
}

template <class T>
void Solver::set(const char* parameter, T value) {
  Z3_params params = Z3_mk_params(z3());
  Z3_params_inc_ref(z3(), params);
  Z3_symbol name = Z3_mk_string_symbol(z3(), parameter);
  if constexpr (std::same_as<T, bool>) {
    Z3_params_set_bool(z3(), params, name, value);
  } else {
    Z3_params_set_uint(z3(), params, name, value);
  }
  Z3_solver_set_params(z3(), solver_, params);
  Z3_params_dec_ref(z3(), params);
}

Solver::Solver(Logic logic) : solver_(new_solver(logic)) {
  Z3_solver_inc_ref(z3(), solver_);
  // Otherwise Z3 takes Ctrl-C for itself and the next query carries on.
  set("ctrl_c", false);
  // The queries are mostly equalities. These two make them three times faster.
  if (logic == Logic::integers) set("arith.solver", 2U);
  if (logic != Logic::bit_vectors) set("relevancy", 0U);
}

Solver::Solver(std::span<const Term> hypotheses, double timeout_seconds)
    : Solver(Logic::integers) {
  set_timeout(timeout_seconds);
  for (const Term each : distinct(hypotheses)) {
    Z3_solver_assert(z3(), solver_, each);
  }
}

Solver::~Solver() { Z3_solver_dec_ref(z3(), solver_); }

const std::atomic<bool>& Solver::busy() { return checking; }

void Solver::set_timeout(double seconds) {
  const double milliseconds = std::clamp(std::ceil(seconds * 1000), 1.0, 4e9);
  set("timeout", static_cast<unsigned>(milliseconds));
}

void Solver::set_patience(unsigned conflicts) {
  set("max_conflicts", conflicts);
}

void Solver::push() { Z3_solver_push(z3(), solver_); }
void Solver::pop() { Z3_solver_pop(z3(), solver_, 1); }

void Solver::assume(Bool hypothesis) {
  Z3_solver_assert(z3(), solver_, hypothesis.term);
}

Solution Solver::solution() const {
  return Solution(Z3_solver_get_model(z3(), solver_));
}

std::set<Term> Solver::core() const {
  Z3_ast_vector found = Z3_solver_get_unsat_core(z3(), solver_);
  Z3_ast_vector_inc_ref(z3(), found);
  std::set<Term> literals;
  for (unsigned i = 0; i < Z3_ast_vector_size(z3(), found); ++i)
    literals.insert(Z3_ast_vector_get(z3(), found, i));
  Z3_ast_vector_dec_ref(z3(), found);
  return literals;
}

Answer Solver::check_assuming(std::span<const Term> literals) {
  checking = true;
  const Z3_lbool answer = stoppable_check(z3(), solver_, literals);
  checking = false;
  if (answer == Z3_L_UNDEF) return Answer::unknown;
  return answer == Z3_L_TRUE ? Answer::sat : Answer::unsat;
}

// The formula is asserted under a new symbol that is then assumed. Unlike with
// push and pop, Z3 keeps what it learns for the next query.
Answer Solver::check(Bool formula, std::vector<Term> switches) {
  if (asked_ != nullptr)
    Z3_solver_assert(z3(), solver_, term::negation(asked_));
  asked_ = Z3_mk_fresh_const(z3(), "asked", Z3_mk_bool_sort(z3()));
  Z3_solver_assert(z3(), solver_, Z3_mk_implies(z3(), asked_, formula.term));
  switches.push_back(asked_);
  return check_assuming(switches);
}

std::optional<Solution> Solver::small_solution(Bool formula) {
  constexpr int kAttempts = 400;
  constexpr std::chrono::seconds kPatience(10);
  const auto start = std::chrono::steady_clock::now();
  Z3_solver_assert(z3(), solver_, formula.term);
  // Cores name only what is assumed as a plain symbol.
  std::vector<Term> preferences;
  for (const Term wanted : distinct(Context::current().preferences)) {
    preferences.push_back(term::symbol(
        "prefer" + std::to_string(preferences.size()), term::Sort::truth));
    Z3_solver_assert(z3(), solver_,
                     Z3_mk_implies(z3(), preferences.back(), wanted));
  }
  for (int attempt = 1; attempt <= kAttempts; ++attempt) {
    const bool late = std::chrono::steady_clock::now() - start > kPatience;
    if (attempt == kAttempts || late) preferences.clear();
    const Answer answer = check_assuming(preferences);
    if (answer == Answer::sat) return solution();
    if (answer == Answer::unknown) break;
    drop_preference(core(), preferences);
  }
  return std::nullopt;
}

std::string z3_version() {
  std::array<unsigned, 4> parts{};
  auto& [major, minor, build, revision] = parts;
  Z3_get_version(&major, &minor, &build, &revision);
  return fmt::format("{}.{}.{}", major, minor, build);
}

std::string smt_lib(const std::string& title, std::span<const Term> hypotheses,
                    Bool formula, Answer status) {
  constexpr std::array kStatus = {"unsat", "sat", "unknown"};
  const std::vector<Term> assumed = distinct(hypotheses);
  return Z3_benchmark_to_smtlib_string(
      z3(), title.c_str(),
      Context::current().nonlinear ? "QF_UFNIA" : "QF_UFLIA",
      kStatus.at(static_cast<std::size_t>(status)), "",
      static_cast<unsigned>(assumed.size()), assumed.data(), formula.term);
}

}  // namespace mondex::proofs
