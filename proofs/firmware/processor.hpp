// All that the proof and the emulator know of a processor: its instructions and
// its calling convention. thumb/ gives this for Arm's Cortex-M, and nothing
// outside it knows an encoding or the use of a register.
#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "proofs/firmware/bits/bits.hpp"

namespace mondex::firmware {

using Address = std::uint32_t;

/// A bit for each index of `Registers::r`.
using RegisterSet = std::bitset<64>;

/// A bit for each word at the top of the stack, where a compiler keeps what it
/// has no register for.
using StackWords = std::bitset<256>;

struct Registers {
  /// Flags are among these. One that the processor lacks has a width of 0.
  std::vector<Bits> r;
  Address pc = 0;
  Address sp = 0;
  /// Whatever else decides how the next instructions run. It is 0 at a call.
  std::uint32_t mode = 0;

  friend bool operator==(const Registers&, const Registers&) = default;
};

/// A branch to itself does this. It is how many programs panic.
inline constexpr const char* kHangs = "branches to the same place for ever";

enum class Alignment : std::uint8_t { any, to_size };

/// The world around the processor.
///
/// Any of these may fork the path, and the other side then begins the
/// instruction again. So an instruction changes no register until it has asked
/// all that it needs.
class Bus {
 public:
  virtual bool decide(Bit condition) = 0;
  virtual std::uint32_t value_of(Bits bits) = 0;
  /// The size is in bytes, and at most 4.
  virtual Bits load(Bits address, unsigned size, Alignment alignment) = 0;
  virtual void store(Bits address, Bits value, Alignment alignment) = 0;
  virtual void set_stack_pointer(Address address) = 0;
  /// The processor would fault or hang. The words follow "the card".
  [[noreturn]] virtual void fault(const std::string& what) = 0;
  /// The architecture does not say what happens next.
  [[noreturn]] virtual void give_up(const std::string& why) = 0;

 protected:
  ~Bus() = default;
};

enum class Control : std::uint8_t {
  goes_on,
  may_branch,  ///< It, or those just after it, may go to `target` or go on.
  branches,
  calls,
  returns,  ///< It is one of the ways in which compilers return.
  jumps,    ///< It goes to another address that is in a register or memory.
};

struct Instruction {
  /// Runs it at the registers' PC. Returns false if it was passed over, as a
  /// conditional instruction may be.
  std::function<bool(Registers&, Bus&)> run;
  std::uint8_t size = 0;
  Control control = Control::goes_on;
  Address target = 0;
  Alignment alignment = Alignment::to_size;

  // The rest only guides the search: a slip here cannot make a proof.
  RegisterSet reads;
  RegisterSet writes;
  StackWords reloads;
  StackWords spills;
  bool pushes = false;
  bool pops = false;

  /// Where the same call of a function may go on, if it is at this address.
  [[nodiscard]] std::vector<Address> successors(Address address) const {
    if (control == Control::returns || control == Control::jumps) return {};
    if (control == Control::branches) return {target};
    if (control == Control::may_branch) return {address + size, target};
    return {address + size};
  }
};

/// How functions call one another. Each register is an index of `Registers::r`.
struct Convention {
  std::vector<unsigned> widths;
  /// The first also takes the result.
  std::array<unsigned, 4> arguments{};
  unsigned link = 0;  ///< It holds a pointer to where the function returns.
  RegisterSet kept;   ///< A function must leave these as it found them.
  /// These hold no interrupt off while they are 0.
  RegisterSet masks;
  /// Is an interrupt held off after a call that was not before it?
  std::function<Bit(const Registers& before, const Registers& after)>
      holds_more_off;
  RegisterSet general;  ///< A compiler keeps variables in these.
  /// A pointer to code is its address plus this, which is 0 or 1.
  Address code_mark = 0;
  Address stack_alignment = 0;  ///< at a call
  /// One instruction may store this much before it moves the stack pointer.
  Address largest_push = 0;

  [[nodiscard]] bool is_lost_in_call(unsigned index) const {
    return widths[index] != 0 && !kept[index] && !masks[index];
  }
  [[nodiscard]] bool points_to_code(Address pointer) const {
    return pointer % 2 == code_mark;
  }
};

/// Unicorn's numbers for the processor and its registers.
struct Emulation {
  int architecture = 0;
  int mode = 0;
  int model = 0;
  int pc = 0;
  int sp = 0;
  /// For each of `Registers::r`. It is 0 where Unicorn has no such register.
  std::vector<int> registers;
};

struct Processor {
  std::string name;  ///< such as "ARMv7-M"
  Convention convention;
  Emulation emulation;
  using Code = std::span<const std::uint8_t>;
  /// Returns nothing for an instruction that is not supported.
  std::function<std::optional<Instruction>(Code, Address)> decode;
  /// The instruction as an assembler would write it.
  std::function<std::string(Code, Address)> disassemble;
};

}  // namespace mondex::firmware
