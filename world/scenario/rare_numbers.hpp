// Numbers at which a purse may behave as it does nowhere else. The prover finds
// them, and the fuzzer builds runs around them.
#pragma once

#include <compare>
#include <vector>

#include "purse/domain.hpp"

namespace mondex::world {

/// These go together: one branch of a rule needs them all at once.
struct RareNumbers {
  std::vector<Native::Value> amounts;  ///< Values, balances and their limits.
  std::vector<Native::Seq> counters;   ///< Sequence numbers and their limits.
  std::vector<Native::Name> names{};

  auto operator<=>(const RareNumbers&) const = default;
};

}  // namespace mondex::world
