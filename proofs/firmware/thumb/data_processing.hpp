// The instructions that compute a value from registers alone.
#pragma once

#include "proofs/firmware/thumb/arithmetic.hpp"

namespace mondex::firmware::thumb {

/// The values of an operation's registers. One that it lacks is 0.
struct Operands {
  Bits n;
  Bits m;  ///< It is the immediate if there is no such register.
  Bits a;
  Bits d_hi;
  Bit carry;
  Bits ge;
};

/// A part that the operation does not set has a width of 0.
struct Computed {
  /// The carry and the overflow count only if the operation sets the flags.
  Result result;
  Bits d_hi;
  Bit saturated;
  Bits ge;
};

Computed compute(const Operation& op, const Operands& in, bool sets_flags);

}  // namespace mondex::firmware::thumb
