// The protocol's own words for its values, as reports and scenario files use
// them. Operations and messages have theirs in a Table: see labels.hpp.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "spec/machines/abstract.hpp"
#include "spec/machines/intermediate.hpp"
#include "spec/table.hpp"

namespace mondex::world {

/// The word for a number that is none of an enumeration's values.
inline constexpr std::string_view kInvalid = "invalid";

std::string_view word(Status status);
std::string_view word(spec::Party party);
std::string_view word(Refusal refusal);
std::string_view word(spec::Barrier barrier);
std::string_view word(spec::intermediate::Op op);
std::string_view word(spec::abstract::Op op);

/// Every value of the enumeration that has a word, in order. The compiler sees
/// to it that each has one, so nothing needs to know which value is the last.
template <class E>
std::vector<E> every() {
  std::vector<E> values;
  for (int number = 0; number <= UINT8_MAX; ++number) {
    const auto value = static_cast<E>(number);
    if (!word(value).empty() && word(value) != kInvalid)
      values.push_back(value);
  }
  return values;
}

/// The name of the reason that a step was refused; empty if it was accepted.
std::string_view refusal_word(const spec::Effect<>& effect,
                              const spec::Table& table = {});
/// The same reason as a clause: "the value is above the balance".
std::string_view refusal_cause(const spec::Effect<>& effect,
                               const spec::Table& table = {});
std::string_view cause(Refusal refusal);

}  // namespace mondex::world
