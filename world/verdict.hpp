// The answer of any engine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace mondex::world {

/// From best to worst. A time-out or a cut-off search is inconclusive.
enum class Verdict : std::uint8_t { holds, inconclusive, violated };

constexpr Verdict worst(Verdict a, Verdict b) { return std::max(a, b); }

constexpr std::string_view word(Verdict verdict) {
  if (verdict == Verdict::holds) return "holds";
  return verdict == Verdict::violated ? "violated" : "inconclusive";
}

/// The user's flags or files are at fault. The text names the cause.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The input is sound, but what it asks cannot be done now. Nothing has
/// changed.
class Refused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace mondex::world
