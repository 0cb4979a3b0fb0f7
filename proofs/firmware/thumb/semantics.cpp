// To be read beside chapters A7 and B5 of the ARMv7-M Architecture Reference
// Manual.
#include "proofs/firmware/thumb/semantics.hpp"

#include <fmt/format.h>

#include "proofs/firmware/thumb/data_processing.hpp"

namespace mondex::firmware::thumb {
namespace {

using enum Mnemonic;

Bit holds(Condition condition, const std::vector<Bits>& r) {
  const auto code = static_cast<unsigned>(condition);
  if (code % 2 == 1) return ~holds(static_cast<Condition>(code - 1), r);
  const auto zero = [&] { return equal(r[kZeroIf], number(0)); };
  const auto negative = [&] { return sign(r[kNegativeIf]); };
  switch (condition) {
    case Condition::eq: return zero();
    case Condition::hs: return r[kCarry];
    case Condition::mi: return negative();
    case Condition::vs: return r[kOverflow];
    case Condition::hi: return r[kCarry] & ~zero();
    case Condition::ge: return ~(negative() ^ r[kOverflow]);
    case Condition::gt: return ~zero() & ~(negative() ^ r[kOverflow]);
    default: return truth(true);
  }
}

/// A chip keeps only some of the bits that are written to BASEPRI.
Bits base_priority(const std::vector<Bits>& r) {
  return r[kBasepri] & concat(number(7, 3), r[kPriorityBits]);
}

/// This is the manual's ITAdvance.
std::uint32_t advanced(std::uint32_t state) {
  return state % 8 == 0 ? 0 : (state & 0xE0U) | (state << 1U & 0x1FU);
}

class Execution {
 public:
  Execution(const Operation& op, Registers& registers, Bus& bus)
      : op_(op), registers_(registers), bus_(bus) {}

  bool run() {
    const std::uint32_t state = registers_.mode;
    const bool is_last = state % 8 == 0;
    if (in_it_block_ && (op_.only_outside_it || (op_.writes_pc() && !is_last)))
      bus_.give_up("has an instruction that an IT block may not have there");
    const bool passes =
        !in_it_block_ ||
        bus_.decide(holds(static_cast<Condition>(state / 16), r_));
    if (passes) dispatch();
    registers_.mode = op_.mnemonic == it ? op_.imm : advanced(state);
    registers_.pc = next_;
    return passes;
  }

 private:
  void dispatch() {
    switch (op_.mnemonic) {
      case load: return load_list();
      case store: return store_list();
      case clrex: return set(kExclusiveSize, number(0, 3));
      case to_fpu:
      case from_fpu: return move_list();
      case b: return branch_if(holds(op_.condition, r_));
      case cbz: return branch_if(equal(get(op_.n), number(0)));
      case cbnz: return branch_if(~equal(get(op_.n), number(0)));
      case table_branch: return branch_by_table();
      case bx: return exchange(get(op_.m));
      case bl: return call(get(kPc) + number(op_.imm + 1));
      case blx: return call(get(op_.m));
      case mrs: return set(op_.d, special_register());
      case msr: return set_special_register(get(op_.n));
      case cps: return change_masks();
      case udf: bus_.fault("traps");
      case it:
      case nop: return;
      default: return process_data();
    }
  }

  [[nodiscard]] Bits get(Register which) const {
    if (which == kNoRegister) return number(0);
    if (which == kPc) return number(registers_.pc + 4);
    return which == kSp ? number(registers_.sp) : r_.at(which);
  }

  /// Beside an immediate, PC is rounded down to a word.
  [[nodiscard]] Bits first_operand() const {
    const bool rounds = op_.n == kPc && op_.m == kNoRegister;
    return rounds ? get(kPc) & number(~3U) : get(op_.n);
  }

  [[nodiscard]] Bits second_operand() const {
    return op_.m == kNoRegister ? number(op_.imm) : get(op_.m);
  }

  void set(Register which, Bits value) {
    if (which == kNoRegister || value.width == 0) return;
    if (which == kPc) {
      next_ = bus_.value_of(value) & ~1U;
    } else if (which == kSp) {
      bus_.set_stack_pointer(bus_.value_of(value));
    } else {
      r_.at(which) = value;
    }
  }

  void process_data() {
    const bool sets_flags =
        op_.sets_flags == SetsFlags::always ||
        (op_.sets_flags == SetsFlags::outside_it && !in_it_block_);
    const Operands in{first_operand(), second_operand(), get(op_.a),
                      get(op_.d_hi),   r_[kCarry],       r_[kGe]};
    const Computed out = compute(op_, in, sets_flags);
    set(op_.d, out.result.value);
    set(op_.d_hi, out.d_hi);
    set(kGe, out.ge);
    if (out.saturated.width != 0)
      set(kSaturated, r_[kSaturated] | out.saturated);
    if (!sets_flags) return;
    set(kNegativeIf, out.result.value);
    set(kZeroIf, out.result.value);
    set(kCarry, out.result.carry);
    set(kOverflow, out.result.overflow);
  }

  /// The base with the offset, which is also what is written back.
  [[nodiscard]] Bits offset_address() const {
    const Bits offset =
        shift_c(second_operand(), Shift::lsl, op_.amount, truth(false)).value;
    return op_.add ? first_operand() + offset : first_operand() - offset;
  }

  /// A list of several words has one address, so the path forks only once.
  Bits first_address() {
    const Bits address = op_.index ? offset_address() : first_operand();
    const bool is_plain = op_.list.size() == 1 && !op_.exclusive;
    return is_plain ? address : number(bus_.value_of(address));
  }

  void load_list() {
    const bool is_ldrd = op_.list.size() == 2 && op_.list[0] < kS0;
    if (is_ldrd && op_.n == kPc && registers_.pc % 4 != 0)
      bus_.give_up("has an ldrd of a literal that is not itself aligned");
    const Bits start = first_address();
    std::array<Bits, 32> values;
    const std::size_t count = op_.list.size();
    for (std::uint32_t i = 0; i < count; ++i) {
      values.at(i) =
          extended(bus_.load(start + number(4 * i), op_.bytes, op_.alignment),
                   op_.is_signed);
    }
    const bool jumps = op_.list.back() == kPc;
    if (jumps) exchange(values.at(count - 1));
    if (op_.wback) set(op_.n, offset_address());
    for (std::size_t i = 0; i < count - (jumps ? 1 : 0); ++i)
      set(op_.list[i], values.at(i));
    if (!op_.exclusive) return;
    set(kExclusiveAddress, start);
    set(kExclusiveSize, number(op_.bytes, 3));
  }

  // Nothing interrupts the card, so an exclusive store after its load succeeds.
  void store_list() {
    const Bits start = first_address();
    if (op_.exclusive &&
        (r_[kExclusiveAddress] != start || !r_[kExclusiveSize].is(op_.bytes)))
      bus_.give_up("makes an exclusive store that no exclusive load matches");
    const Bits after = offset_address();
    // The stack must have grown before it is written.
    const bool pushes = op_.wback && op_.n == kSp && op_.index && !op_.add;
    if (pushes) set(kSp, after);
    for (std::uint32_t i = 0; i < op_.list.size(); ++i) {
      bus_.store(start + number(4 * i),
                 extract(get(op_.list[i]), 0, 8U * op_.bytes), op_.alignment);
    }
    if (op_.wback && !pushes) set(op_.n, after);
    if (!op_.exclusive) return;
    set(op_.d, number(0));
    set(kExclusiveSize, number(0, 3));
  }

  void move_list() {
    Register other = op_.fpu;
    for (const Register each : op_.list) {
      if (op_.mnemonic == to_fpu) set(other, get(each));
      if (op_.mnemonic == from_fpu) set(each, get(other));
      ++other;
    }
  }

  void branch_if(Bit condition) {
    if (!bus_.decide(condition)) return;
    next_ = registers_.pc + 4 + op_.imm;
    if (next_ == registers_.pc) bus_.fault(kHangs);
  }

  void branch_by_table() {
    const Bits index = get(op_.m);
    const Bits entry = get(op_.n) + (op_.bytes == 2 ? index + index : index);
    const Bits halfwords =
        zero_extend(bus_.load(entry, op_.bytes, op_.alignment));
    set(kPc, get(kPc) + halfwords + halfwords);
  }

  void exchange(Bits target) {
    const Address to = bus_.value_of(target);
    if (to % 2 == 0)
      bus_.fault(fmt::format("jumps to 0x{:X}, which is not Thumb code", to));
    next_ = to - 1;
  }

  void call(Bits target) {
    const Address back = next_ + 1;
    exchange(target);
    set(kLr, number(back));
  }

  [[nodiscard]] Bits status_register() const {
    const auto or_zeros = [&](Register which, unsigned width) {
      return r_[which].width == 0 ? number(0, width) : r_[which];
    };
    Bits word = holds(Condition::mi, r_);
    for (const Bits part :
         {holds(Condition::eq, r_), r_[kCarry], r_[kOverflow],
          or_zeros(kSaturated, 1), number(0, 7), or_zeros(kGe, 4)})
      word = concat(word, part);
    return concat(word, number(0, 16));
  }

  [[nodiscard]] Bits special_register() const {
    switch (op_.imm) {
      case special::kApsr: return status_register();
      case special::kPrimask: return zero_extend(r_[kPrimask]);
      case special::kFaultmask: return zero_extend(r_[kFaultmask]);
      case special::kBasepri:
      case special::kBasepriMax: return zero_extend(base_priority(r_));
      default: return Terms::current().fresh(32);
    }
  }

  void set_status_register(Bits word) {
    if (op_.lsb % 2 == 1) set(kGe, extract(word, 16, 4));
    if (op_.lsb < 2) return;
    set(kNegativeIf, word);
    set(kZeroIf, zero_extend(~extract(word, 30, 1)));
    set(kCarry, extract(word, 29, 1));
    set(kOverflow, extract(word, 28, 1));
    if (r_[kSaturated].width != 0) set(kSaturated, extract(word, 27, 1));
  }

  void set_priority(Bits byte) {
    const Bits old = base_priority(r_);
    const Bits none = number(0, 8);
    const Bit raises =
        ~equal(byte, none) & (equal(old, none) | less(byte, old));
    set(kBasepri,
        op_.imm == special::kBasepri ? byte : if_then_else(raises, byte, old));
  }

  void set_special_register(Bits word) {
    switch (op_.imm) {
      case special::kApsr: return set_status_register(word);
      case special::kPrimask: return set(kPrimask, extract(word, 0, 1));
      case special::kFaultmask: return set(kFaultmask, extract(word, 0, 1));
      default: return set_priority(extract(word, 0, 8));
    }
  }

  /// The immediate's bits are im, I and F.
  void change_masks() {
    const Bit disables = truth(op_.imm >= 4);
    if ((op_.imm & 2U) != 0) set(kPrimask, disables);
    if ((op_.imm & 1U) != 0) set(kFaultmask, disables);
  }

  const Operation& op_;
  Registers& registers_;
  Bus& bus_;
  std::vector<Bits>& r_ = registers_.r;
  bool in_it_block_ = registers_.mode != 0;
  Address next_ = registers_.pc + op_.size;
};

}  // namespace

// A lower BASEPRI holds more off, except that 0 holds none.
Bit holds_more_off(const Registers& before, const Registers& after) {
  const auto is_newly_set = [&](Register mask) {
    return after.r[mask] & ~before.r[mask];
  };
  if (after.r[kBasepri].width == 0) return is_newly_set(kPrimask);
  const Bits one = number(1, 8);
  return is_newly_set(kPrimask) | is_newly_set(kFaultmask) |
         less(base_priority(after.r) - one, base_priority(before.r) - one);
}

bool execute(const Operation& operation, Registers& registers, Bus& bus) {
  return Execution(operation, registers, bus).run();
}

}  // namespace mondex::firmware::thumb
