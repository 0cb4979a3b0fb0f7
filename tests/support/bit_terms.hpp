// Random words, and terms that stand for them.
#pragma once

#include <random>

#include "proofs/firmware/bits/bit_solver.hpp"

namespace mondex::test {

class BitTerms {
 public:
  explicit BitTerms(unsigned seed) : dice_(seed) {}

  std::uint32_t roll() { return static_cast<std::uint32_t>(dice_()); }
  std::uint32_t below(std::size_t count) {
    return static_cast<std::uint32_t>(roll() % count);
  }

  /// The number is often small, or next to a power of two.
  std::uint32_t word() {
    switch (below(4)) {
      case 0: return below(40);
      case 1: return (2U << below(32)) + below(3) - 1;
      case 2: return roll() & (0xFFU << 8 * below(4));
      default: return roll();
    }
  }

  /// A number, a symbol, or pieces of each, as in a register of a real proof.
  firmware::Bits term_for(std::uint32_t value, unsigned width = 32) {
    using namespace firmware;
    const std::uint32_t form = below(width > 8 ? 5 : 2);
    if (form == 0) return number(value, width);
    if (form == 1) {
      const Bits symbol = terms_.fresh(width);
      model.give(symbol, number(value, width));
      pinned.push_back(equal(symbol, number(value, width)));
      return symbol;
    }
    if (form == 2) return term_for(value - 3, width) + number(3, width);
    return concat(term_for(value >> 8U, width - 8), term_for(value, 8));
  }

  /// Each gives every symbol its value.
  firmware::Model model{firmware::Model::Others::stay};
  firmware::Path pinned;

 private:
  firmware::Terms terms_;
  std::mt19937 dice_;
};

}  // namespace mondex::test
