#include "proofs/symbolic/evaluator.hpp"

#include <algorithm>
#include <stdexcept>

namespace mondex::proofs {

using term::Operator;
using term::Wide;

Evaluator::Place Evaluator::add(Term term) {
  if (places_.contains(term)) return places_.at(term);
  Gate gate{term::operator_of(term)};
  bool of_symbols = true;
  for (const Term each : term::arguments(term)) {
    gate.operands.push_back(add(each));
    of_symbols &= term::operator_of(each) == Operator::other;
  }
  gate.result = values_.size();
  values_.push_back(gate.what == Operator::number
                        ? term::value_of(term)
                        : Wide{term == term::truth(true)});
  terms_.push_back(term);
  if (!gate.operands.empty()) gates_.push_back(gate);
  if (gate.what == Operator::equal && of_symbols)
    equations_.emplace(gate.operands[0], gate.operands[1]);
  return places_[term] = gate.result;
}

void Evaluator::shrink_to(Place size) {
  for (; terms_.size() > size; terms_.pop_back()) places_.erase(terms_.back());
  values_.resize(size);
  while (!gates_.empty() && gates_.back().result >= size) gates_.pop_back();
  std::erase_if(equations_, [&](const auto& sides) {
    return std::max(sides.first, sides.second) >= size;
  });
}

void Evaluator::run() {
  for (const Gate& gate : gates_) values_[gate.result] = result_of(gate);
}

Wide Evaluator::result_of(const Gate& gate) const {
  constexpr Wide kTooLarge = Wide{1} << 126U;
  const auto holds = [&](Place place) { return values_[place] != 0; };
  const Wide a = values_[gate.operands.front()];
  const Wide b = values_[gate.operands.back()];
  Wide exact = 0;
  switch (gate.what) {
    case Operator::negation: return a == 0;
    case Operator::conjunction:
      return std::ranges::all_of(gate.operands, holds);
    case Operator::disjunction:
      return std::ranges::any_of(gate.operands, holds);
    case Operator::if_then_else: return a != 0 ? values_[gate.operands[1]] : b;
    case Operator::equal: return a == b;
    case Operator::less: return a < b;
    case Operator::at_most: return a <= b;
    case Operator::sum:
      return __builtin_add_overflow(a, b, &exact) ? kTooLarge : exact;
    case Operator::difference:
      return __builtin_sub_overflow(a, b, &exact) ? kTooLarge : exact;
    case Operator::product:
      return __builtin_mul_overflow(a, b, &exact) ? kTooLarge : exact;
    case Operator::quotient: return b == 0 ? 0 : a / b;
    case Operator::remainder: return b == 0 ? 0 : a % b;
    case Operator::other:
    case Operator::number:
    case Operator::truth: break;
  }
  throw std::logic_error("a symbol with arguments cannot be evaluated");
}

}  // namespace mondex::proofs
