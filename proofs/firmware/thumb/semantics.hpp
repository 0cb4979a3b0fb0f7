// What each instruction does. This is trusted, and is tested against Unicorn.
#pragma once

#include <array>

#include "proofs/firmware/bits/bits.hpp"
#include "proofs/firmware/thumb/instruction.hpp"

namespace mondex::firmware {

struct Registers {
  /// r0 to r12, SP and LR. SP is always a number.
  std::array<Bits, 15> r;
  Address pc = 0;
  /// The N and Z flags are always set together, from this.
  Bits last_result = number(1);
  Bit carry = truth(false);
  Bit overflow = truth(false);

  friend bool operator==(const Registers&, const Registers&) = default;
};

/// The world around the processor.
///
/// Any of these may fork the path, and the other side then begins the
/// instruction again. So an instruction changes no register until it has asked
/// all that it needs.
class Bus {
 public:
  virtual bool decide(Bit condition) = 0;
  virtual std::uint32_t value_of(Bits bits) = 0;
  /// The size is in bytes, and the address must be a multiple of it.
  virtual Bits load(Bits address, unsigned size) = 0;
  virtual void store(Bits address, Bits value) = 0;
  virtual void set_stack_pointer(Address address) = 0;
  /// The processor faults: it has no Arm state to change to.
  [[noreturn]] virtual void leave_thumb(Address target) = 0;

 protected:
  ~Bus() = default;
};

/// Runs the instruction that is at the registers' PC.
void execute(const Instruction& instruction, Registers& registers, Bus& bus);

}  // namespace mondex::firmware
