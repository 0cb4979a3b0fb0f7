#include "tools/contract/reach/frames.hpp"

#include <algorithm>
#include <utility>

namespace mondex::contract {

Frames::Frames(const BitSystem& system)
    : system_(system), switches_{term::fresh_truth()}, excluded_(2) {
  for (const Term rule : system.rules) solver_.assume(rule);
  for (const auto& [symbol, at_first, next] : system.bits) {
    next_.push_back(solver_.name_for(next));
    solver_.assume(
        term::implication(switches_[0], term::signed_as(at_first, symbol)));
  }
}

std::vector<Term> Frames::literals(const Cube& cube, bool next) const {
  std::vector<Term> all;
  for (const auto& [bit, value] : cube) {
    all.push_back(
        term::signed_as(value, next ? next_[bit] : system_.bits[bit].symbol));
  }
  return all;
}

Term Frames::outside(const Cube& cube) const {
  return term::negation(term::conjunction(literals(cube, false)));
}

bool Frames::has_first_state(const Cube& cube) const {
  return std::ranges::all_of(cube, [&](const auto& each) {
    return system_.bits[each.first].at_first == each.second;
  });
}

Term Frames::within(std::size_t steps) {
  while (switches_.size() <= steps) {
    const Term later = term::fresh_truth();
    solver_.assume(term::implication(switches_.back(), later));
    switches_.push_back(later);
  }
  return switches_[steps];
}

bool Frames::can_be(const std::vector<Term>& literals) {
  if (effort_ > 0) --effort_;
  return solver_.can_be(literals);
}

Frames::Cube Frames::part_in_core(const Cube& cube, bool next) const {
  const std::set<Term> core = solver_.core();
  const std::vector<Term> all = literals(cube, next);
  Cube part;
  for (std::size_t i = 0; i < cube.size(); ++i) {
    if (core.contains(all[i])) part.push_back(cube[i]);
  }
  return part;
}

/// Widens the state of the latest solution to others in which its inputs make
/// the formula true as well.
Frames::Cube Frames::states_that_force(Term formula) {
  std::vector<Term> given;
  given.reserve(system_.inputs.size());
  for (const auto& [symbol, plain] : system_.inputs)
    given.push_back(term::signed_as(solver_.holds(symbol), symbol));
  Cube state;
  for (std::size_t bit = 0; bit < next_.size(); ++bit)
    state.emplace_back(bit, solver_.holds(system_.bits[bit].symbol));
  std::ranges::copy(literals(state, false), std::back_inserter(given));
  const SatSolver::Scope scope(solver_);
  solver_.assume(term::negation(formula));
  if (can_be(given)) throw std::logic_error("a system is not deterministic");
  return part_in_core(state, false);
}

/// Does a step lead into the cube from outside it, in the frame before? If not,
/// the cube is widened to more states of which that is true.
bool Frames::can_enter(Cube& cube, std::size_t frame) {
  std::vector<Term> given{within(frame - 1), system_.goes_on};
  std::ranges::copy(literals(cube, true), std::back_inserter(given));
  const SatSolver::Scope scope(solver_);
  solver_.assume(outside(cube));
  if (can_be(given)) return true;
  Cube wider = part_in_core(cube, true);
  for (const auto& each : cube) {
    if (has_first_state(wider) && !has_first_state({each}))
      wider.push_back(each);
  }
  cube = std::move(wider);
  return false;
}

/// Excludes as many states as it can along with these, from as many frames.
void Frames::learn(Cube cube, std::size_t frame) {
  for (const auto& each : Cube(cube)) {
    Cube wider = cube;
    if (std::erase(wider, each) != 0 && !has_first_state(wider) &&
        !can_enter(wider, frame)) {
      cube = std::move(wider);
    }
  }
  while (frame + 1 < excluded_.size() && !can_enter(cube, frame + 1)) ++frame;
  exclude(cube, frame);
}

void Frames::exclude(const Cube& cube, std::size_t frame) {
  excluded_[frame].push_back(cube);
  solver_.assume(term::implication(within(frame), outside(cube)));
}

/// Follows states with the goal backward, until the frame has none of them or
/// the effort is spent. False means that a run of that length reaches the goal.
bool Frames::rule_out(Term goal, std::size_t frame) {
  while (effort_ > 0 && can_be({within(frame), goal})) {
    std::vector<Cube> path{states_that_force(goal)};
    while (effort_ > 0 && !path.empty()) {
      const std::size_t at = frame + 1 - path.size();
      if (at == 0) return false;
      if (can_enter(path.back(), at)) {
        path.push_back(
            states_that_force(term::conjunction(literals(path.back(), true))));
      } else {
        learn(path.back(), at);
        path.pop_back();
      }
    }
  }
  return true;
}

/// Adds a frame, and moves each fact as far forward as it holds. If that leaves
/// two frames alike, their facts are assumed for good.
bool Frames::closes() {
  excluded_.emplace_back();
  for (std::size_t frame = 1; frame + 1 < excluded_.size(); ++frame) {
    for (Cube& cube : std::exchange(excluded_[frame], {})) {
      if (can_enter(cube, frame + 1)) {
        excluded_[frame].push_back(cube);
      } else {
        exclude(cube, frame + 1);
      }
    }
    if (!excluded_[frame].empty()) continue;
    for (const std::vector<Cube>& later : std::span(excluded_).subspan(frame)) {
      for (const Cube& cube : later) solver_.assume(outside(cube));
    }
    excluded_.resize(frame);
    excluded_.emplace_back();
    return true;
  }
  return false;
}

Frames::Finding Frames::search(Term goal, std::uint64_t effort) {
  const Term name = solver_.name_for(goal);
  effort_ = effort;
  if (!can_be({name})) return {.unreachable = true};
  for (std::size_t frame = 0;; ++frame) {
    if (!rule_out(name, frame)) return {.steps = frame};
    if (effort_ == 0) return {};
    if (frame + 1 == excluded_.size() && closes()) return {.unreachable = true};
  }
}

}  // namespace mondex::contract
