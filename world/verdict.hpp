// The answer of any engine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace mondex::world {

/// Verdicts go from best to worst. A time-out or a cut-off search is
/// inconclusive.
enum class Verdict : std::uint8_t { holds, inconclusive, violated };

constexpr Verdict worst(Verdict a, Verdict b) { return std::max(a, b); }

constexpr std::string_view word(Verdict verdict) {
  if (verdict == Verdict::holds) return "holds";
  return verdict == Verdict::violated ? "violated" : "inconclusive";
}

}  // namespace mondex::world
