#include "proofs/certificate/resolution.hpp"

#include <algorithm>

#include "world/errors.hpp"

namespace mondex::certificate {
namespace {

constexpr std::size_t kClausesOfASplit = 6;
constexpr std::size_t kMaxClauses = 5'000'000;

}  // namespace

Resolution::Resolution(Terms& terms) : terms_(terms), oracle_(terms) {
  assume(Terms::kTrue, "eq_refl");
  add({{{Terms::kFalse, true}}, Clause::Origin::assumed, "eq_refl"});
}

Resolution::State& Resolution::state(Id truth) {
  if (truth >= states_.size()) states_.resize(truth + 1);
  return states_[truth];
}

Deduction Resolution::settled(Id truth) const {
  const State& known = states_.at(truth);
  if (!known.value || !known.reason || known.level != 0)
    throw std::logic_error("a proof uses a truth that is not settled");
  return {{truth, *known.value}, *known.reason};
}

const Split& Resolution::split_of(Id truth) const {
  const std::optional<Split>& split = states_.at(truth).split;
  if (!split) throw std::logic_error("a proof splits an atom");
  return *split;
}

void Resolution::assume(Id truth, const std::string& proof) {
  add({{{truth, false}}, Clause::Origin::assumed, proof});
}

bool Resolution::prove(Id goal, const std::vector<std::vector<Id>>& lists) {
  for (const std::vector<Id>& list : lists) {
    std::vector<Literal> facts;
    facts.reserve(list.size());
    for (const Id truth : list) facts.push_back({truth, true});
    if (const auto needed = oracle_.needed(goal, facts)) {
      search(goal, *needed);
      return true;
    }
  }
  return false;
}

/// Supposes that the goal is false, until that is ruled out in every case.
void Resolution::search(Id goal, const std::vector<Literal>& facts) {
  for (;;) {
    propagate();
    if (contradicted_) {
      learn(*contradicted_);
      continue;
    }
    if (level_ == 0 && state(goal).value == true) return;
    if (!state(goal).value) {
      ++level_;
      assign({goal, false}, std::nullopt);
    } else if (const std::optional<Id> test = next_case(goal, facts)) {
      ++level_;
      assign({*test, oracle_.guess(*test)}, std::nullopt);
    }
  }
}

/// Gives a truth to split on, unless it has found that something else follows.
std::optional<Id> Resolution::next_case(Id goal,
                                        const std::vector<Literal>& facts) {
  for (const bool into_logs : {false, true}) {
    ++visit_;
    std::optional<Id> test = undecided_in(goal, into_logs);
    for (const Literal fact : facts) {
      const std::optional<Id> another = undecided_in(fact.truth, into_logs);
      if (!test) test = another;
    }
    if (contradicted_ || propagated_ < trail_.size() || !check_atoms())
      return std::nullopt;
    if (test) return test;
  }
  throw std::logic_error("a case that Z3 rules out has no contradiction");
}

/// The first test that is needed to say why this truth has its value.
std::optional<Id> Resolution::undecided_in(Id truth, bool into_logs) {
  State& it = state(truth);
  if (contradicted_ || std::exchange(it.visit, visit_) == visit_)
    return std::nullopt;
  examine(truth, into_logs);
  if (!it.split || (it.is_atom && !into_logs)) return std::nullopt;
  // A clause that was added late may have been missed after going back.
  for (std::size_t i = 0; i < kClausesOfASplit; ++i) apply(it.first_clause + i);
  const auto [test, then, otherwise, function] = *it.split;
  std::array reasons{then, otherwise};
  if (const std::optional<bool> side = state(test).value) {
    reasons = {test, *side ? then : otherwise};
  } else if (state(then).value != it.value ||
             state(otherwise).value != it.value) {
    return test;
  }
  const std::optional<Id> first = undecided_in(reasons[0], into_logs);
  const std::optional<Id> second = undecided_in(reasons[1], into_logs);
  return first ? first : second;
}

void Resolution::examine(Id truth, bool into_logs) {
  State& it = state(truth);
  if (it.split) return;
  if (!std::exchange(it.examined, true)) {
    it.split = terms_.split(truth);
    it.is_atom = !it.split && truth > Terms::kTrue;
  }
  if (!it.split && into_logs && terms_.is_about_logs(truth)) {
    const Id body = terms_.unfolded(truth);
    it.split = Split{Terms::kTrue, body, body};
  }
  if (!it.split) return;
  it.first_clause = clauses_.size();
  const Literal t{truth, true};
  const Literal c{it.split->test, true};
  const Literal a{it.split->then, true};
  const Literal b{it.split->otherwise, true};
  const std::array<std::vector<Literal>, kClausesOfASplit> rows{{{t, c, !a},
                                                                 {!t, c, a},
                                                                 {t, !c, !b},
                                                                 {!t, !c, b},
                                                                 {t, !a, !b},
                                                                 {!t, a, b}}};
  for (std::size_t row = 0; row < rows.size(); ++row)
    add({.literals = rows[row], .origin = Clause::Origin::split, .row = row});
}

void Resolution::add(Clause clause) {
  if (clauses_.size() == kMaxClauses)
    throw world::Inconclusive("the proof is too long");
  for (const Literal each : clause.literals)
    state(each.truth).clauses.push_back(clauses_.size());
  clauses_.push_back(std::move(clause));
  apply(clauses_.size() - 1);
}

/// If all but one of the clause's literals are so, the last is not.
void Resolution::apply(std::size_t number) {
  if (contradicted_) return;
  std::optional<Literal> last;
  for (const Literal each : clauses_[number].literals) {
    const std::optional<bool> value = states_[each.truth].value;
    if (value == each.value) continue;
    if (value || (last && last != each)) return;
    last = each;
  }
  if (last) {
    assign(!*last, number);
  } else {
    contradicted_ = number;
  }
}

void Resolution::assign(Literal literal, std::optional<std::size_t> reason) {
  State& it = state(literal.truth);
  it.value = literal.value;
  it.level = level_;
  it.reason = reason;
  trail_.push_back(literal);
}

void Resolution::propagate() {
  for (; propagated_ < trail_.size() && !contradicted_; ++propagated_) {
    for (const std::size_t number : state(trail_[propagated_].truth).clauses)
      apply(number);
  }
}

bool Resolution::check_atoms() {
  std::vector<Literal> atoms;
  for (const Literal each : trail_) {
    const State& it = state(each.truth);
    if (it.is_atom && it.visit == visit_) atoms.push_back(each);
  }
  std::optional<std::vector<Literal>> clash = oracle_.clash(atoms);
  if (!clash) return true;
  std::ranges::sort(*clash);
  add({*clash, Clause::Origin::theory});
  return false;
}

/// Resolves until one literal of the latest case is left, and goes back to
/// where the new clause rules that one out.
void Resolution::learn(std::size_t contradicted) {
  std::set<Literal> left;
  const auto take = [&](std::size_t number) {
    for (const Literal each : clauses_[number].literals) {
      if (state(each.truth).level != 0) left.insert(each);
    }
  };
  take(contradicted);
  if (left.empty()) throw std::logic_error("a case assumes a contradiction");
  const auto level_of = [&](Literal each) { return state(each.truth).level; };
  const std::size_t latest = level_of(std::ranges::max(left, {}, level_of));
  Clause learned{.origin = Clause::Origin::learned,
                 .contradicted = contradicted};
  for (auto at = trail_.rbegin();
       std::ranges::count(left, latest, level_of) > 1; ++at) {
    const std::optional<std::size_t> reason = state(at->truth).reason;
    if (!reason || left.erase(*at) == 0) continue;
    take(*reason);
    left.erase(!*at);
    learned.steps.push_back({*at, *reason});
  }
  std::ranges::reverse(learned.steps);
  learned.literals.assign(left.begin(), left.end());
  std::size_t earlier = 0;
  for (const Literal each : left) {
    if (level_of(each) != latest) earlier = std::max(earlier, level_of(each));
  }
  go_back_to(earlier);
  if (learned.steps.empty()) {
    apply(contradicted);
  } else {
    add(std::move(learned));
  }
}

void Resolution::go_back_to(std::size_t level) {
  for (; state(trail_.back().truth).level > level; trail_.pop_back())
    state(trail_.back().truth).value.reset();
  propagated_ = std::min(propagated_, trail_.size());
  level_ = level;
  contradicted_.reset();
}

}  // namespace mondex::certificate
