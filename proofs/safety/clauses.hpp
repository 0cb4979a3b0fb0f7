// The form of an invariant: clauses over atoms.
//
// A sample is the truth values that the atoms of one family had at some point
// of some world. A clause is "if these atoms all hold, then one of those does".
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <vector>

namespace mondex::proofs {

/// What an atom, a sample or a clause is about.
enum class Family : std::uint8_t { payment, purse, record, clear, pair };

inline constexpr std::array kFamilies = {Family::payment, Family::purse,
                                         Family::record, Family::clear,
                                         Family::pair};

template <class T>
struct ByFamily {
  std::array<T, kFamilies.size()> items{};

  T& operator[](Family family) {
    return items[static_cast<std::size_t>(family)];
  }
  const T& operator[](Family family) const {
    return items[static_cast<std::size_t>(family)];
  }
};

/// A set of one family's atoms, with one bit for each. Any beyond these are
/// left out, which can lose a proof but never fake one.
using AtomSet = std::uint64_t;
inline constexpr std::size_t kMaxAtoms = 64;

struct Sample {
  Family family{};
  AtomSet truths = 0;
};

struct Clause {
  Family family{};
  AtomSet premises = 0;
  AtomSet conclusions = 0;

  [[nodiscard]] int size() const {
    return std::popcount(premises | conclusions);
  }
  [[nodiscard]] bool is_falsified_by(const Sample& sample) const {
    return sample.family == family && (premises & ~sample.truths) == 0 &&
           (conclusions & sample.truths) == 0;
  }
  auto operator<=>(const Clause&) const = default;
};

using Clauses = std::vector<Clause>;

}  // namespace mondex::proofs
