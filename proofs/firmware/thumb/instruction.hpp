// The instructions of ARMv6-M that a card's program may use.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace mondex::firmware {

using Address = std::uint32_t;

inline constexpr std::uint8_t kSp = 13;
inline constexpr std::uint8_t kLr = 14;
inline constexpr std::uint8_t kPc = 15;

// clang-format off
enum class Mnemonic : std::uint8_t {
  mov, mvn, adr, add, adc, sub, sbc, rsb, mul, cmp, cmn,
  and_, orr, eor, bic, tst, lsl, lsr, asr, ror,
  uxtb, uxth, sxtb, sxth, rev, rev16, revsh,
  ldr, ldrb, ldrh, ldrsb, ldrsh, str, strb, strh, ldm, stm, push, pop,
  b, bl, bx, blx, nop,
};

/// The order is that of their encodings: each odd one is the opposite of the
/// one before it.
enum class Condition : std::uint8_t {
  eq, ne, hs, lo, mi, pl, vs, vc, hi, ls, ge, lt, gt, le, always,
};
// clang-format on

struct Operand {
  bool is_register = false;
  std::uint32_t value = 0;  ///< A register's number, or an immediate.
};

struct Instruction {
  Mnemonic mnemonic = Mnemonic::nop;
  /// They are in the order of the assembler. An address is two of them: its
  /// base and its offset.
  std::vector<Operand> operands;
  Condition condition = Condition::always;
  bool sets_flags = false;
  std::uint8_t size = 2;
  /// The registers that it reads, and those that it writes, a bit for each.
  std::uint16_t reads = 0;
  std::uint16_t writes = 0;

  [[nodiscard]] bool is_call() const {
    return mnemonic == Mnemonic::bl || mnemonic == Mnemonic::blx;
  }
  /// Does it go to an address that is in a register or in memory, for good?
  [[nodiscard]] bool jumps_indirectly() const {
    return mnemonic == Mnemonic::bx || (writes & 1U << kPc) != 0;
  }
};

/// Decodes with Capstone.
class Decoder {
 public:
  Decoder();
  ~Decoder();
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  /// Returns nothing for an instruction that is not supported.
  [[nodiscard]] std::optional<Instruction> decode(
      std::span<const std::uint8_t> bytes, Address address) const;
  /// The instruction as an assembler would write it.
  static std::string text(std::span<const std::uint8_t> bytes, Address address);

 private:
  std::size_t capstone_ = 0;
};

}  // namespace mondex::firmware
