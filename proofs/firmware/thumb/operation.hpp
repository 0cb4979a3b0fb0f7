// A decoded Thumb instruction. Its fields have the names that the ARMv7-M and
// ARMv8-M Architecture Reference Manuals give them.
#pragma once

#include "proofs/firmware/processor.hpp"

namespace mondex::firmware::thumb {

/// An index of `Registers::r`. The first thirteen are r0 to r12.
using Register = std::uint8_t;

// SP and PC are in `Registers` by name, and leave their places empty.
inline constexpr Register kSp = 13;
inline constexpr Register kLr = 14;
inline constexpr Register kPc = 15;
// Most flags are never read, so N and Z are kept as the words that set them.
inline constexpr Register kNegativeIf = 16;
inline constexpr Register kZeroIf = 17;
inline constexpr Register kCarry = 18;
inline constexpr Register kOverflow = 19;
inline constexpr Register kPrimask = 20;
inline constexpr Register kSaturated = 21;  ///< the Q flag
inline constexpr Register kGe = 22;
inline constexpr Register kFaultmask = 23;
inline constexpr Register kBasepri = 24;
/// Which of the five low bits of a priority the chip has. Nothing changes it.
inline constexpr Register kPriorityBits = 25;
/// The address and the size of the exclusive load that is open. A size of 0
/// means that none is.
inline constexpr Register kExclusiveAddress = 26;
inline constexpr Register kExclusiveSize = 27;
/// s0 to s31, in which compilers also keep integers.
inline constexpr Register kS0 = 28;
inline constexpr Register kNoRegister = 0xFF;

/// The numbers by which `mrs` and `msr` name special registers.
namespace special {
inline constexpr std::uint32_t kApsr = 0;
inline constexpr std::uint32_t kPrimask = 16;
inline constexpr std::uint32_t kBasepri = 17;
inline constexpr std::uint32_t kBasepriMax = 18;
inline constexpr std::uint32_t kFaultmask = 19;
/// IPSR, MSP, PSP and CONTROL may be read, and may hold anything.
inline constexpr std::array<std::uint32_t, 4> kUnknown = {5, 8, 9, 20};
}  // namespace special

/// What an architecture has beyond ARMv6-M, a bit for each.
using Features = unsigned;
inline constexpr Features kBaseline = 1;  ///< in ARMv7-M and every ARMv8-M
inline constexpr Features kMain = 2;      ///< in ARMv7-M and ARMv8-M Mainline
inline constexpr Features kDsp = 4;
inline constexpr Features kV8 = 8;
inline constexpr Features kFpu = 16;

// clang-format off
/// Each stands for a family that the fields tell apart. For example `cmp` is a
/// `sub` with no `d`, and `pop` is a `load` from SP. `undefined` is for an
/// encoding that is not supported.
enum class Mnemonic : std::uint8_t {
  mov, mvn, movt, add, adc, sub, sbc, rsb, and_, orr, orn, eor, bic, shift,
  extend, extend16, rev, rev16, revsh, rbit, clz, bfi, bfx, pkh,
  mla, mls, mlal, umaal, division, smlaxy, smlaw, smlad, smlalxy, smlald,
  smmla, smmls, sat, qadd, qsub, lanes_add, lanes_sub, sel,
  load, store, clrex, to_fpu, from_fpu,
  b, cbz, cbnz, bl, bx, blx, table_branch, it,
  mrs, msr, cps, udf, nop, undefined,
};

/// The order is that of their encodings: each odd one is the opposite of the
/// one before it.
enum class Condition : std::uint8_t {
  eq, ne, hs, lo, mi, pl, vs, vc, hi, ls, ge, lt, gt, le, always,
};
// clang-format on

enum class Shift : std::uint8_t { lsl, lsr, asr, ror, rrx };

enum class SetsFlags : std::uint8_t { never, always, outside_it };

struct Operation {
  Mnemonic mnemonic = Mnemonic::nop;
  Register d = kNoRegister;
  Register n = kNoRegister;
  /// Without it, `imm` is the second operand.
  Register m = kNoRegister;
  Register a = kNoRegister;     ///< It is added to a product.
  Register d_hi = kNoRegister;  ///< It takes the high word of a long result.
  std::uint32_t imm = 0;
  /// The second operand is shifted so.
  Shift shift = Shift::lsl;
  std::uint8_t amount = 0;
  SetsFlags sets_flags = SetsFlags::never;
  Condition condition = Condition::always;

  /// The size of an access, of a lane, or of what is extended.
  std::uint8_t bytes = 4;
  bool is_signed = false;
  /// A field of bits, or the width to which a value saturates. `msr` has its
  /// mask in `lsb`.
  std::uint8_t lsb = 0;
  std::uint8_t width = 0;
  /// For `qadd` and `qsub`, which always do, it means that `n` is doubled.
  bool saturates = false;
  bool rounds = false;
  bool n_high = false;  ///< The top half of `n` is the factor.
  bool m_high = false;

  /// What is loaded, stored or moved, from the lowest address.
  std::vector<Register> list;
  Register fpu = kNoRegister;  ///< The first that `list` is moved to or from.
  bool index = true;
  bool add = true;
  bool wback = false;
  bool exclusive = false;
  Alignment alignment = Alignment::to_size;

  bool only_outside_it = false;
  std::uint8_t size = 2;

  /// Can it set the PC to anything but the next instruction?
  [[nodiscard]] bool writes_pc() const {
    return d == kPc || (mnemonic == Mnemonic::load && list.back() == kPc) ||
           (mnemonic >= Mnemonic::b && mnemonic <= Mnemonic::table_branch);
  }
};

}  // namespace mondex::firmware::thumb
