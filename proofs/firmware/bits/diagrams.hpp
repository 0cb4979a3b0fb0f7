// Rewrites a deep condition as a short one with the same meaning, by way of a
// binary decision diagram (Bryant, 1986) over its comparisons.
//
// A loop that compares two slots leaves by 357 paths. Joined, their condition
// and their result are formulas that take Z3 seconds, though all that they say
// is "true" and "every byte is equal".
#pragma once

#include <array>

#include "proofs/firmware/bits/bits.hpp"

namespace mondex::firmware {

class Diagrams {
 public:
  /// A shallow condition stays as it is, and so does one whose diagram is
  /// large.
  Bit tidied(Bit condition);

 private:
  /// An index of `tests_`. The first two stand for false and true.
  using Diagram = std::uint32_t;
  using Triple = std::array<std::uint32_t, 3>;
  struct Hash {
    std::size_t operator()(const Triple& key) const {
      return std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(key.data()), sizeof key});
    }
  };

  struct Test {
    std::uint32_t atom = 0;  ///< Later atoms are tested first.
    Diagram then = 0;
    Diagram otherwise = 0;
  };

  Diagram test(std::uint32_t atom, Diagram then, Diagram otherwise);
  Diagram choice(Diagram condition, Diagram then, Diagram otherwise);
  Diagram of(Bit condition);
  Diagram of_comparison(Bit comparison);
  Diagram with_each_value(Bit comparison, Bits chosen, Bits value);
  Bit condition_of(Diagram diagram);

  std::vector<Bit> atoms_{Bit()};
  std::vector<Test> tests_{2};
  std::unordered_map<Triple, Diagram, Hash> known_tests_;
  std::unordered_map<Triple, Diagram, Hash> choices_;
  /// These are by the index of a term.
  std::unordered_map<std::uint32_t, Diagram> diagrams_;
  std::unordered_map<std::uint32_t, Bit> tidied_;
  std::unordered_map<Diagram, Bit> conditions_;
  std::size_t steps_left_ = 0;
  unsigned failures_ = 0;
};

}  // namespace mondex::firmware
