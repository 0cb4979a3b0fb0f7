#include "tools/contract/analysis/inputs.hpp"

namespace mondex::contract {
namespace {

/// A call of Z3 takes about as long as this many units of work.
constexpr std::uint64_t kWorkForACase = 5000;

}  // namespace

Inputs::Inputs(Contract& contract) : contract_(contract) {
  const auto [actions, props, questions] =
      contract.mentions(contract.initial_clauses());
  const auto fresh = [&] { return symbols_.emplace_back(term::fresh_truth()); };
  for (const auto& [action, most] : actions) {
    for (std::size_t n = 1; n <= most; ++n) now_.has[{action, n}] = fresh();
  }
  for (const Id prop : props) now_.props[prop] = fresh();
  for (const Id atom : questions) now_.possible[atom] = fresh();
  solver_.assume(is_step(now_));
}

Input Inputs::another_step() const {
  Input input = now_;
  for (auto& entry : input.has) entry.second = term::fresh_truth();
  return input;
}

Term Inputs::is_step(const Input& input) const {
  contract_.clauses.spend(input.has.size());
  std::vector<Term> all;
  // Has the step some action of each exclusive list, among those seen so far?
  std::map<std::size_t, Term> taken;
  for (const auto& [key, has] : input.has) {
    const auto [action, repeats] = key;
    if (repeats > 1) {
      all.push_back(
          term::implication(has, input.has.at({action, repeats - 1})));
      continue;
    }
    for (auto [each, end] = contract_.lists_of.equal_range(action); each != end;
         ++each) {
      Term& some =
          taken.emplace(each->second, term::truth(false)).first->second;
      all.push_back(term::implication(some, term::negation(has)));
      some = term::disjunction(std::array{some, has});
    }
  }
  return term::conjunction(all);
}

Term Inputs::matches(Id guard, const Input& input) const {
  const auto& [needs, unless] = contract_.clauses.guard(guard);
  contract_.clauses.spend(20 * (1 + needs.size()));
  std::vector<Term> all;
  std::map<Id, std::size_t> repeats;
  for (const Id action : needs)
    all.push_back(input.has.at({action, ++repeats[action]}));
  for (const Id other : unless)
    all.push_back(term::negation(matches(other, input)));
  return term::conjunction(all);
}

Term Inputs::is_among(const std::vector<Case>& cases,
                      const Input& input) const {
  std::vector<Term> some;
  for (const Case& each : cases) {
    std::vector<Term> all;
    for (const auto& [letter, answer] : each.letters) {
      const bool positive = letter.kind != Letter::Kind::if_false;
      all.push_back(term::signed_as(
          answer == positive, letter.is_test() ? input.props.at(letter.id)
                                               : matches(letter.id, input)));
    }
    for (const auto& [atom, answer] : each.possible)
      all.push_back(term::signed_as(answer, input.possible.at(atom)));
    some.push_back(term::conjunction(all));
  }
  return term::disjunction(some);
}

Case Inputs::case_in(const Values& values, const Function& function) {
  Case found;
  const auto possible = [&](Id atom) {
    return found.possible[atom] = values.contains(now_.possible.at(atom));
  };
  struct Noting {
    Clauses& clauses;
    ~Noting() { clauses.note_answers_in(nullptr); }
  } const noting{contract_.clauses};
  noting.clauses.note_answers_in(&found.letters);
  found.result = function({.props = props_in(values),
                           .possible = possible,
                           .run_is_evidence = true},
                          step_in(values));
  return found;
}

std::vector<Case> Inputs::cases_of(const Function& function) {
  std::vector<Case> cases;
  const SatSolver::Scope scope(solver_);
  while (solver_.can_be({})) {
    contract_.clauses.spend(kWorkForACase + 50 * symbols_.size());
    cases.push_back(case_in(solver_.true_among(symbols_), function));
    solver_.assume(term::negation(is_among({cases.back()}, now_)));
  }
  return cases;
}

Step Inputs::step_in(const Values& values) const {
  Step step;
  for (const auto& [key, symbol] : now_.has) {
    if (values.contains(symbol)) step.push_back(key.first);
  }
  return step;
}

Props Inputs::props_in(const Values& values) const {
  Props props = 0;
  for (const auto& [prop, symbol] : now_.props) {
    if (values.contains(symbol)) props |= Props{1} << prop;
  }
  return props;
}

std::vector<std::string> Inputs::log_of(const Run& run) const {
  std::vector<std::string> lines;
  for (const Values& values : std::span(run).first(run.size() - 1)) {
    const Props holding = props_in(values);
    lines.push_back((holding == 0 ? "" : contract_.text(holding) + " ") +
                    contract_.text(step_in(values)));
  }
  return lines;
}

}  // namespace mondex::contract
