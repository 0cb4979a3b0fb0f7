// The functions of the manual's pseudocode that several instructions share.
#pragma once

#include "proofs/firmware/thumb/operation.hpp"

namespace mondex::firmware::thumb {

struct Result {
  Bits value;
  Bit carry;
  Bit overflow;
};

Result add_with_carry(Bits x, Bits y, Bit carry);
/// The carry is clear when there is a borrow.
Result subtract_with_carry(Bits x, Bits y, Bit carry);

/// The carry is the last bit that was shifted out, or else the one given.
Result shift_c(Bits value, Shift kind, unsigned amount, Bit carry);
/// The low byte of the amount counts.
Result shift_c(Bits value, Shift kind, Bits amount, Bit carry);

Bits extended(Bits value, bool is_signed);

/// The result overflows if the value, which is signed, does not fit the width.
Result saturate(Bits value, unsigned width, bool is_signed);
/// A signed sum or difference, which stops at the end of the range.
Result saturated(const Result& wrapped);

/// The word with its pieces of this width in this order, the highest first.
Bits reordered(Bits word, unsigned width, std::span<const unsigned> order);
Bits count_leading_zeros(Bits word);
/// It rounds towards zero, and gives 0 for a divisor of 0.
Bits quotient(Bits x, Bits y, bool is_signed);

/// A number of 64 bits.
struct Long {
  Bits high;
  Bits low;

  static Long of(Bits word, bool is_signed);
  static Long product(Bits x, Bits y, bool is_signed);
  friend Long operator+(const Long& x, const Long& y);
  friend Long operator-(const Long& x, const Long& y);
  [[nodiscard]] Bit fits_signed_word() const;
};

}  // namespace mondex::firmware::thumb
