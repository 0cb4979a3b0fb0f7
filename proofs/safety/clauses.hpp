// The form of an invariant: clauses over atoms.
//
// A sample is the truth values that the atoms of one family had at some point
// of some world. A clause is "if these atoms all hold, then one of those does".
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <compare>
#include <cstdint>
#include <set>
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
inline constexpr std::size_t kMaxAtoms = 256;
using AtomSet = std::bitset<kMaxAtoms>;

struct Sample {
  Family family{};
  AtomSet truths;
};

/// Its atoms are given by their numbers.
struct Clause {
  Family family{};
  std::vector<std::size_t> premises{};
  std::vector<std::size_t> conclusions{};

  [[nodiscard]] bool is_falsified_by(const Sample& sample) const {
    const auto holds = [&](std::size_t atom) { return sample.truths[atom]; };
    return sample.family == family && std::ranges::all_of(premises, holds) &&
           std::ranges::none_of(conclusions, holds);
  }
  auto operator<=>(const Clause&) const = default;
};

using Clauses = std::set<Clause>;

}  // namespace mondex::proofs
