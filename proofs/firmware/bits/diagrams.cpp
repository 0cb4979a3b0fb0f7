#include "proofs/firmware/bits/diagrams.hpp"

#include <algorithm>
#include <optional>

namespace mondex::firmware {
namespace {

constexpr unsigned kDeep = 100;
constexpr std::size_t kMaxChoices = 1'000'000;
constexpr unsigned kMaxFailures = 20;

struct TooLarge {};

bool is_choice(Bits value) {
  return value.is_term &&
         Terms::current().node(value).op == Operator::if_then_else;
}

/// A choice between values by a deep condition, just below the top of a term.
/// Joined paths leave such a choice in a register.
std::optional<Bits> deep_choice_in(Bits term) {
  constexpr int kLevels = 12;
  const Terms& terms = Terms::current();
  for (int level = 0; level < kLevels && terms.depth(term) >= kDeep; ++level) {
    const Node& node = terms.node(term);
    if (is_choice(term) && terms.depth(node.a) >= kDeep) return term;
    term = terms.depth(node.a) > terms.depth(node.b) ? node.a : node.b;
  }
  return std::nullopt;
}

}  // namespace

Bit Diagrams::tidied(Bit condition) {
  if (Terms::current().depth(condition) < kDeep) return condition;
  const auto [entry, is_new] =
      tidied_.try_emplace(condition.payload, condition);
  Bit& result = entry->second;
  if (!is_new || failures_ >= kMaxFailures) return result;
  steps_left_ = kMaxChoices;
  try {
    result = condition_of(of(condition));
  } catch (const TooLarge&) {
    ++failures_;
  }
  return result;
}

auto Diagrams::test(std::uint32_t atom, Diagram then, Diagram otherwise)
    -> Diagram {
  if (then == otherwise) return then;
  const auto [entry, is_new] = known_tests_.try_emplace(
      {atom, then, otherwise}, static_cast<Diagram>(tests_.size()));
  if (is_new) tests_.push_back({atom, then, otherwise});
  return entry->second;
}

auto Diagrams::choice(Diagram condition, Diagram then, Diagram otherwise)
    -> Diagram {
  if (condition == 1 || then == otherwise) return then;
  if (condition == 0) return otherwise;
  if (then == 1 && otherwise == 0) return condition;
  const Triple key{condition, then, otherwise};
  if (const auto known = choices_.find(key); known != choices_.end())
    return known->second;
  if (steps_left_-- == 0) throw TooLarge();
  const std::uint32_t atom = std::max(
      {tests_[condition].atom, tests_[then].atom, tests_[otherwise].atom});
  const auto on_side = [&](Diagram Test::* side) {
    const auto given = [&](Diagram each) {
      return tests_[each].atom == atom ? tests_[each].*side : each;
    };
    return choice(given(condition), given(then), given(otherwise));
  };
  const Diagram if_true = on_side(&Test::then);
  const Diagram result = test(atom, if_true, on_side(&Test::otherwise));
  return choices_[key] = result;
}

auto Diagrams::of(Bit condition) -> Diagram {
  if (condition.is_number()) return condition.payload;
  const auto known = diagrams_.find(condition.payload);
  if (known != diagrams_.end()) return known->second;
  const Node node = Terms::current().node(condition);
  const auto made = [&] {
    if (node.op == Operator::bit_not) return choice(of(node.a), 0, 1);
    if (node.op != Operator::bit_and && node.op != Operator::bit_or)
      return of_comparison(condition);
    const Diagram a = of(node.a);
    const Diagram b = of(node.b);
    return node.op == Operator::bit_and ? choice(a, b, 0) : choice(a, 1, b);
  };
  const Diagram result = made();
  return diagrams_[condition.payload] = result;
}

auto Diagrams::of_comparison(Bit comparison) -> Diagram {
  if (const std::optional<Bits> chosen = deep_choice_in(comparison))
    return with_each_value(comparison, *chosen, *chosen);
  atoms_.push_back(comparison);
  return test(static_cast<std::uint32_t>(atoms_.size() - 1), 1, 0);
}

/// The comparison with `value` in the place of `chosen`, taken case by case.
auto Diagrams::with_each_value(Bit comparison, Bits chosen, Bits value)
    -> Diagram {
  constexpr std::size_t kStepsForACase = 100;
  if (steps_left_ < kStepsForACase) throw TooLarge();
  steps_left_ -= kStepsForACase;
  if (!is_choice(value)) {
    Substitution with_value(Substitution::Others::stay);
    with_value.give(chosen, value);
    return of(with_value(comparison));
  }
  const Node node = Terms::current().node(value);
  const Diagram condition = of(node.a);
  const Diagram then = with_each_value(comparison, chosen, node.b);
  return choice(condition, then, with_each_value(comparison, chosen, node.c));
}

Bit Diagrams::condition_of(Diagram diagram) {
  if (diagram < 2) return truth(diagram == 1);
  const auto known = conditions_.find(diagram);
  if (known != conditions_.end()) return known->second;
  const Bit atom = atoms_[tests_[diagram].atom];
  const Bit then = condition_of(tests_[diagram].then);
  const Bit otherwise = condition_of(tests_[diagram].otherwise);
  const Bit result = then.is(1)        ? atom | otherwise
                     : otherwise.is(1) ? ~atom | then
                                       : if_then_else(atom, then, otherwise);
  diagrams_[result.payload] = diagram;
  return conditions_[diagram] = result;
}

}  // namespace mondex::firmware
