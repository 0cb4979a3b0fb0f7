// To be read beside chapter A6 of the ARMv6-M Architecture Reference Manual.
#include "proofs/firmware/thumb/semantics.hpp"

#include <utility>

namespace mondex::firmware {
namespace {

using enum Mnemonic;

Bit holds(Condition condition, const Registers& registers) {
  const auto code = static_cast<unsigned>(condition);
  if (code % 2 == 1) return ~holds(static_cast<Condition>(code - 1), registers);
  const auto zero = [&] { return equal(registers.last_result, number(0)); };
  const auto negative = [&] { return sign(registers.last_result); };
  switch (condition) {
    case Condition::eq: return zero();
    case Condition::hs: return registers.carry;
    case Condition::mi: return negative();
    case Condition::vs: return registers.overflow;
    case Condition::hi: return registers.carry & ~zero();
    case Condition::ge: return ~(negative() ^ registers.overflow);
    case Condition::gt: return ~zero() & ~(negative() ^ registers.overflow);
    default: return truth(true);
  }
}

/// Shifts by 1 or more, and gives the last bit that was shifted out.
std::pair<Bits, Bit> shifted(Mnemonic kind, Bits value, unsigned count) {
  if (kind == ror) {
    const unsigned turn = count % 32;
    const Bits result = turn == 0 ? value
                                  : concat(extract(value, 0, turn),
                                           extract(value, turn, 32 - turn));
    return {result, sign(result)};
  }
  if (count >= 32) {
    if (kind == asr) return {sign_extend(sign(value)), sign(value)};
    const Bit last = kind == lsl ? extract(value, 0, 1) : sign(value);
    return {number(0), count == 32 ? last : truth(false)};
  }
  if (kind == lsl) {
    return {concat(extract(value, 0, 32 - count), number(0, count)),
            extract(value, 32 - count, 1)};
  }
  const Bits kept = extract(value, count, 32 - count);
  return {kind == lsr ? zero_extend(kept) : sign_extend(kept),
          extract(value, count - 1, 1)};
}

/// The bytes of a word in this order, the highest first.
Bits reordered(Bits word, std::initializer_list<unsigned> order) {
  Bits result;
  for (const unsigned index : order) {
    const Bits byte = extract(word, 8 * index, 8);
    result = result.width == 0 ? byte : concat(result, byte);
  }
  return result;
}

class Execution {
 public:
  Execution(const Instruction& instruction, Registers& registers, Bus& bus)
      : instruction_(instruction),
        operands_(instruction.operands),
        registers_(registers),
        bus_(bus),
        next_(registers.pc + instruction.size) {}

  void run() {
    dispatch();
    registers_.pc = next_;
  }

 private:
  // The two sources are the last two operands, whether there are two or three.
  [[nodiscard]] Bits a() const { return get(operands_[operands_.size() - 2]); }
  [[nodiscard]] Bits b() const { return get(operands_.back()); }

  void dispatch() {
    const Bit carry = registers_.carry;
    switch (instruction_.mnemonic) {
      case mov: return put(b());
      case mvn: return put(~b());
      case adr: return put(aligned_pc() + b());
      case add: return put(sum(a(), b(), truth(false)));
      case adc: return put(sum(a(), b(), carry));
      case sub: return put(difference(a(), b(), truth(true)));
      case sbc: return put(difference(a(), b(), carry));
      case rsb: return put(difference(b(), a(), truth(true)));
      case mul: return put(a() * b());
      case cmp: return set_flags(difference(a(), b(), truth(true)));
      case cmn: return set_flags(sum(a(), b(), truth(false)));
      case and_: return put(a() & b());
      case orr: return put(a() | b());
      case eor: return put(a() ^ b());
      case bic: return put(a() & ~b());
      case tst: return set_flags(a() & b());
      case lsl:
      case lsr:
      case asr:
      case ror: return put(shift(a(), b()));
      case uxtb: return put(zero_extend(extract(b(), 0, 8)));
      case uxth: return put(zero_extend(extract(b(), 0, 16)));
      case sxtb: return put(sign_extend(extract(b(), 0, 8)));
      case sxth: return put(sign_extend(extract(b(), 0, 16)));
      case rev: return put(reordered(b(), {0, 1, 2, 3}));
      case rev16: return put(reordered(b(), {2, 3, 0, 1}));
      case revsh: return put(sign_extend(reordered(b(), {0, 1})));
      case ldr: return put(bus_.load(address(), 4));
      case ldrb: return put(zero_extend(bus_.load(address(), 1)));
      case ldrh: return put(zero_extend(bus_.load(address(), 2)));
      case ldrsb: return put(sign_extend(bus_.load(address(), 1)));
      case ldrsh: return put(sign_extend(bus_.load(address(), 2)));
      case str: return store(32);
      case strb: return store(8);
      case strh: return store(16);
      case ldm: return load_several(operands_[0], list(1));
      case pop: return load_several({true, kSp}, list(0));
      case stm: return store_several();
      case push: return push_several();
      case Mnemonic::b: return branch();
      case bx: return exchange(b());
      case bl:
      case blx: return call();
      case nop: return;
    }
  }

  [[nodiscard]] Bits get(const Operand& operand) const {
    if (!operand.is_register) return number(operand.value);
    return operand.value == kPc ? number(registers_.pc + 4)
                                : registers_.r.at(operand.value);
  }

  void set(std::uint32_t index, Bits value) {
    if (index == kPc) {
      next_ = bus_.value_of(value) & ~1U;
    } else if (index == kSp) {
      bus_.set_stack_pointer(bus_.value_of(value));
    } else {
      registers_.r.at(index) = value;
    }
  }

  void set_flags(Bits result) { registers_.last_result = result; }

  void put(Bits result) {
    set(operands_[0].value, result);
    if (instruction_.sets_flags) set_flags(result);
  }

  Bits sum(Bits x, Bits y, Bit carry) {
    const Bits result = x + y + zero_extend(carry);
    if (instruction_.sets_flags) {
      registers_.carry = if_then_else(carry, ~less(x, result), less(result, x));
      registers_.overflow = ~(sign(x) ^ sign(y)) & (sign(x) ^ sign(result));
    }
    return result;
  }

  /// The carry is clear when there is a borrow.
  Bits difference(Bits x, Bits y, Bit carry) {
    const Bits result = x - y - zero_extend(~carry);
    if (instruction_.sets_flags) {
      registers_.carry = if_then_else(carry, ~less(x, y), less(y, x));
      registers_.overflow = (sign(x) ^ sign(y)) & (sign(x) ^ sign(result));
    }
    return result;
  }

  /// The low byte of the amount counts. It is applied a bit at a time, so that
  /// it need not be a number.
  Bits shift(Bits value, Bits amount) {
    for (unsigned place = 0; place < 8; ++place) {
      const Bit wanted = extract(amount, place, 1);
      if (wanted.is(0)) continue;
      const auto [result, carry] =
          shifted(instruction_.mnemonic, value, 1U << place);
      value = if_then_else(wanted, result, value);
      registers_.carry = if_then_else(wanted, carry, registers_.carry);
    }
    return value;
  }

  [[nodiscard]] Bits aligned_pc() const {
    return number((registers_.pc + 4) & ~3U);
  }

  [[nodiscard]] Bits address() const {
    return (operands_[1].value == kPc ? aligned_pc() : a()) + b();
  }

  void store(unsigned width) {
    bus_.store(address(), extract(get(operands_[0]), 0, width));
  }

  [[nodiscard]] std::span<const Operand> list(std::size_t first) const {
    return std::span(operands_).subspan(first);
  }

  /// A base that is in the list gets the loaded value, and not the new address.
  void load_several(const Operand& base, std::span<const Operand> loaded) {
    Address from = bus_.value_of(get(base));
    std::array<Bits, 9> values;
    for (std::size_t i = 0; i < loaded.size(); ++i, from += 4)
      values.at(i) = bus_.load(number(from), 4);
    if (loaded.back().value == kPc) {
      exchange(values.at(loaded.size() - 1));
      loaded = loaded.first(loaded.size() - 1);
    }
    set(base.value, number(from));
    for (std::size_t i = 0; i < loaded.size(); ++i)
      set(loaded[i].value, values.at(i));
  }

  Address store_from(Address to, std::span<const Operand> stored) {
    for (const Operand& each : stored) {
      bus_.store(number(to), get(each));
      to += 4;
    }
    return to;
  }

  void store_several() {
    const Address start = bus_.value_of(get(operands_[0]));
    set(operands_[0].value, number(store_from(start, list(1))));
  }

  void push_several() {
    const auto size = static_cast<std::uint32_t>(4 * operands_.size());
    const Address start = registers_.r[kSp].payload - size;
    bus_.set_stack_pointer(start);
    store_from(start, list(0));
  }

  void branch() {
    if (bus_.decide(holds(instruction_.condition, registers_)))
      next_ = b().payload;
  }

  void exchange(Bits target) {
    const Address to = bus_.value_of(target);
    if (to % 2 == 0) bus_.leave_thumb(to);
    next_ = to - 1;
  }

  void call() {
    const Address back = next_ + 1;
    exchange(instruction_.mnemonic == bl ? b() | number(1) : b());
    set(kLr, number(back));
  }

  const Instruction& instruction_;
  const std::vector<Operand>& operands_;
  Registers& registers_;
  Bus& bus_;
  Address next_;
};

}  // namespace

void execute(const Instruction& instruction, Registers& registers, Bus& bus) {
  Execution(instruction, registers, bus).run();
}

}  // namespace mondex::firmware
