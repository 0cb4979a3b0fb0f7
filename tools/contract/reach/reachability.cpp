#include "tools/contract/reach/reachability.hpp"

#include <algorithm>

namespace mondex::contract {
namespace {

constexpr std::size_t kFirstSteps = 3;
constexpr std::uint64_t kFirstEffort = 500;
/// That a length is too short can be very hard to show, as when twenty duties
/// each need a step of their own. Z3 then moves on after this many dead ends.
constexpr unsigned kPatience = 500;
/// More copies than this would slow every later question.
constexpr std::size_t kSpareCopies = 8;

}  // namespace

Reachability::Reachability(BitSystem system)
    : system_(std::move(system)), frames_(system_) {
  for (const auto& bit : system_.bits) symbols_.push_back(bit.symbol);
  for (const auto& input : system_.inputs) symbols_.push_back(input.symbol);
  symbols_.push_back(system_.goes_on);
  std::ranges::copy(system_.hidden, std::back_inserter(symbols_));
}

void Reachability::unroll(std::size_t steps) {
  while (copies_.size() <= steps) {
    std::vector<Term> copy(symbols_.size());
    std::ranges::generate(copy, term::fresh_truth);
    // The formula speaks of the last copy by the system's own symbols.
    std::vector<Term> all;
    for (std::size_t i = 0; i < system_.bits.size(); ++i) {
      const BitSystem::Bit& bit = system_.bits[i];
      all.push_back(term::equal(
          copy[i], copies_.empty() ? term::truth(bit.at_first) : bit.next));
    }
    unrolled_->assume(
        term::substituted(term::conjunction(all), symbols_,
                          copies_.empty() ? copy : copies_.back()));
    unrolled_->assume(
        term::substituted(term::conjunction(system_.rules), symbols_, copy));
    copies_.push_back(std::move(copy));
  }
}

/// Assumes the goal after so many steps, and returns the literals that say that
/// the steps are taken.
std::vector<Term> Reachability::require(Term goal, std::size_t steps) {
  unrolled_->assume(term::substituted(goal, symbols_, copies_[steps]));
  std::vector<Term> taken(steps);
  for (std::size_t i = 0; i < steps; ++i)
    taken[i] = copies_[i][system_.bits.size() + system_.inputs.size()];
  return taken;
}

std::optional<std::size_t> Reachability::length_of_run(Term goal,
                                                       std::size_t at_least) {
  if (!unrolled_ || copies_.size() > longest_ + kSpareCopies) {
    unrolled_ = std::make_unique<SatSolver>();
    copies_.clear();
  }
  std::size_t steps = at_least;
  for (unsigned turn = 0;; ++turn) {
    for (; steps <= longest_ + (kFirstSteps << turn); ++steps) {
      unroll(steps);
      const SatSolver::Scope scope(*unrolled_);
      if (!unrolled_->can_be(require(goal, steps), kPatience)) continue;
      longest_ = std::max(longest_, steps);
      return steps;
    }
    const auto [unreachable, shortest] =
        frames_.search(goal, kFirstEffort << turn);
    if (unreachable || shortest) return shortest;
  }
}

void Reachability::make_plain(std::vector<Term> given, std::size_t steps) {
  for (std::size_t i = 0; i < system_.inputs.size(); ++i) {
    const bool plain = system_.inputs[i].plain;
    for (std::size_t step = steps + 1; step-- > 0;) {
      const Term symbol = copies_[step][system_.bits.size() + i];
      given.push_back(term::signed_as(plain, symbol));
      if (unrolled_->holds(symbol) != plain &&
          !unrolled_->can_be(given, kPatience)) {
        given.pop_back();
      }
    }
  }
}

std::optional<Run> Reachability::run_to(Term goal, std::size_t at_least) {
  const std::optional<std::size_t> steps = length_of_run(goal, at_least);
  if (!steps) return std::nullopt;
  unroll(*steps);
  const SatSolver::Scope scope(*unrolled_);
  const std::vector<Term> taken = require(goal, *steps);
  if (!unrolled_->can_be(taken)) throw std::logic_error("a run has been lost");
  make_plain(taken, *steps);
  Run run(*steps + 1);
  for (std::size_t step = 0; step < run.size(); ++step) {
    for (std::size_t i = 0; i < system_.bits.size() + system_.inputs.size();
         ++i) {
      if (unrolled_->holds(copies_[step][i])) run[step].insert(symbols_[i]);
    }
  }
  return run;
}

}  // namespace mondex::contract
