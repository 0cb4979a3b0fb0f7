// Every encoding that the prover supports does on symbols what it does in
// Unicorn on numbers: to the registers, the flags and memory.
#include "proofs/firmware/thumb/semantics.hpp"

#include <unicorn/unicorn.h>

#include <set>

#include "tests/support/bit_terms.hpp"
#include "tests/support/catch.hpp"

// Unicorn never frees its map of a page of code that has been written to.
// NOLINTNEXTLINE(bugprone-reserved-identifier): LeakSanitizer chose the name.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:tb_invalidate_phys_page_fast";
}

namespace mondex::firmware {
namespace {

// Data come first, and then the code. A branch can reach all that is mapped.
constexpr Address kDataSize = 0x4000;
constexpr Address kCode = 0x200'0000;
constexpr Address kMapped = 0x500'0000;

using Code = std::array<std::uint8_t, 4>;
using Stores = std::vector<std::tuple<Address, int, std::uint32_t>>;

struct Processor {
  std::array<std::uint32_t, 16> r{};
  std::uint32_t flags = 0;  ///< N, Z, C and V, from the highest
  Stores stores;

  friend bool operator==(const Processor&, const Processor&) = default;
};

class Unicorn {
 public:
  Unicorn() {
    uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &engine_);
    uc_ctl_set_cpu_model(engine_, UC_CPU_ARM_CORTEX_M0);
    uc_mem_map(engine_, 0, kMapped, UC_PROT_ALL);
    uc_hook hook = 0;
    uc_hook_add(engine_, &hook, UC_HOOK_MEM_WRITE,
                reinterpret_cast<void*>(&on_store), &stores_, 1, 0);
  }
  ~Unicorn() { uc_close(engine_); }
  Unicorn(const Unicorn&) = delete;
  Unicorn& operator=(const Unicorn&) = delete;

  void poke(Address at, std::uint32_t word) {
    uc_mem_write(engine_, at, &word, 4);
  }
  std::uint32_t peek(Address at, unsigned size) {
    std::uint32_t word = 0;
    uc_mem_read(engine_, at, &word, size);
    return word;
  }

  Processor step(Processor state) {
    stores_.clear();
    for (unsigned i = 0; i < kPc; ++i)
      uc_reg_write(engine_, id(i), &state.r[i]);
    state.flags <<= 28U;
    uc_reg_write(engine_, UC_ARM_REG_APSR_NZCV, &state.flags);
    const uc_err error = uc_emu_start(engine_, state.r[kPc] + 1, 0, 0, 1);
    if (error != UC_ERR_OK) FAIL(uc_strerror(error) << " at " << state.r[kPc]);
    for (unsigned i = 0; i <= kPc; ++i)
      uc_reg_read(engine_, id(i), &state.r[i]);
    uc_reg_read(engine_, UC_ARM_REG_APSR_NZCV, &state.flags);
    return {state.r, state.flags >> 28U, stores_};
  }

 private:
  static int id(unsigned index) {
    if (index == kSp) return UC_ARM_REG_SP;
    if (index == kLr) return UC_ARM_REG_LR;
    return index == kPc ? UC_ARM_REG_PC
                        : UC_ARM_REG_R0 + static_cast<int>(index);
  }

  static void on_store(uc_engine*, uc_mem_type, std::uint64_t address, int size,
                       std::int64_t value, void* stores) {
    static_cast<Stores*>(stores)->emplace_back(
        address, size, value & ones(8 * static_cast<unsigned>(size)));
  }

  uc_engine* engine_ = nullptr;
  Stores stores_;
};

/// Runs an instruction on terms, and then gives their symbols values.
class OnSymbols final : Bus {
 public:
  OnSymbols(test::BitTerms& any, Unicorn& memory)
      : any_(any), memory_(memory) {}

  Processor step(const Instruction& instruction, const Processor& before) {
    for (unsigned i = 0; i < kPc; ++i)
      now_.r[i] = i == kSp ? number(before.r[i]) : any_.term_for(before.r[i]);
    now_.pc = before.r[kPc];
    const bool zero = (before.flags & 4U) != 0;
    now_.last_result =
        any_.term_for(zero ? 0 : (before.flags & 8U) << 28U | 1U);
    now_.carry = any_.term_for(before.flags >> 1U, 1);
    now_.overflow = any_.term_for(before.flags, 1);
    execute(instruction, now_, *this);

    for (unsigned i = 0; i < kPc; ++i) after_.r[i] = value_of(now_.r[i]);
    after_.r[kPc] = now_.pc;
    const std::uint32_t result = value_of(now_.last_result);
    after_.flags = (result >> 31U) * 8 + (result == 0 ? 4 : 0) +
                   value_of(now_.carry) * 2 + value_of(now_.overflow);
    return after_;
  }

 private:
  bool decide(Bit condition) override { return value_of(condition) != 0; }
  std::uint32_t value_of(Bits bits) override {
    return any_.model(bits).payload;
  }
  Bits load(Bits address, unsigned size) override {
    return any_.term_for(memory_.peek(value_of(address), size), 8 * size);
  }
  void store(Bits address, Bits value) override {
    after_.stores.emplace_back(value_of(address), value.width / 8,
                               value_of(value));
  }
  void set_stack_pointer(Address address) override {
    now_.r[kSp] = number(address);
  }
  [[noreturn]] void leave_thumb(Address) override {
    throw std::logic_error("the test jumps only to odd addresses");
  }

  test::BitTerms& any_;
  Unicorn& memory_;
  Registers now_;
  Processor after_;
};

/// Any state in which the instruction does not fault.
Processor state_for(const Instruction& instruction, test::BitTerms& any,
                    Unicorn& unicorn) {
  using enum Mnemonic;
  Processor state{.flags = any.below(3) * 4 + any.below(4)};
  for (std::uint32_t& each : state.r) each = any.word();
  if (any.below(4) == 0) state.r.fill(state.r[0]);
  const auto pointer = [&] { return 0x400 + 4 * any.below(kDataSize / 16); };
  state.r[kSp] = pointer();
  const Mnemonic kind = instruction.mnemonic;
  const std::vector<Operand>& operands = instruction.operands;
  const auto set = [&](const Operand& operand, std::uint32_t value) {
    if (operand.is_register && operand.value != kSp)
      state.r[operand.value] = value;
  };
  if (kind >= ldr && kind <= strh) {
    const bool bytes = kind == ldrb || kind == ldrsb || kind == strb;
    set(operands[1], pointer() + (bytes ? any.below(4) : 0));
    set(operands[2], pointer());
  } else if (kind == ldm || kind == stm ||
             (instruction.writes & 1U << kSp) != 0) {
    for (const Operand& each : std::span(operands).first(kind < ldr ? 2 : 1))
      set(each, pointer());
  } else if (kind == pop) {
    if (instruction.jumps_indirectly()) {
      const auto before_pc = static_cast<Address>(4 * (operands.size() - 1));
      unicorn.poke(state.r[kSp] + before_pc, pointer() + 1);
    }
  } else if (kind == blx || instruction.jumps_indirectly()) {
    set(operands.back(), pointer() + (kind < ldr ? any.below(4) : 1));
  }
  return state;
}

/// Every 16-bit encoding, the barriers, and calls near and far.
std::vector<std::uint32_t> encodings(test::BitTerms& any) {
  std::vector<std::uint32_t> all = {0x8F5F'F3BF, 0x8F4F'F3BF, 0x8F6F'F3BF};
  for (std::uint32_t half = 0; half < 0xE800; ++half) {
    // The operations on two registers have few encodings and many cases.
    const int times = half >> 10U == 0x10 ? 12 : 1;
    for (int i = 0; i < times; ++i) all.push_back(any.roll() << 16U | half);
  }
  for (int i = 0; i < 500; ++i)
    all.push_back(0xD000'F000 | (any.roll() & 0x2FFF'07FFU));
  return all;
}

TEST_CASE("each supported instruction agrees with Unicorn") {
  test::BitTerms any(126);
  const Decoder decoder;
  Unicorn unicorn;
  for (Address at = 0; at < kDataSize; at += 4) unicorn.poke(at, any.roll());
  const std::vector<std::uint32_t> all = encodings(any);
  // Every other instruction is not at a multiple of 4.
  for (Address i = 0; i < all.size(); ++i) unicorn.poke(kCode + 6 * i, all[i]);

  std::set<Mnemonic> tested;
  std::set<std::uint16_t> unsupported;
  for (Address i = 0; i < all.size(); ++i) {
    const Address pc = kCode + 6 * i;
    const auto code = std::bit_cast<Code>(all[i]);
    const std::optional<Instruction> instruction = decoder.decode(code, pc);
    if (!instruction) unsupported.insert(static_cast<std::uint16_t>(all[i]));
    // An exchange with the stack pointer, which is even, always faults.
    if (!instruction || (all[i] & 0xFF78U) == 0x4768) continue;
    Processor before = state_for(*instruction, any, unicorn);
    before.r[kPc] = pc;
    if ((instruction->writes & 1U << kSp) != 0 && pc % 4 != 0 &&
        (instruction->reads & 1U << kPc) != 0) {
      continue;
    }
    const Processor ours = OnSymbols(any, unicorn).step(*instruction, before);
    if (ours != unicorn.step(before))
      FAIL(Decoder::text(code, pc) << " differs, at " << pc);
    tested.insert(instruction->mnemonic);
  }
  CHECK(tested.size() == static_cast<std::size_t>(Mnemonic::nop) + 1);
  // They are undefined, unpredictable, of ARMv7-M, or for the system.
  CHECK(unsupported.size() == 3989);
}

TEST_CASE("an instruction that a Cortex-M0 lacks is not supported") {
  const Decoder decoder;
  // These are cbz, it, udf, svc, bkpt, cpsid, add.w, ldr.w, udiv and mrs.
  for (const std::uint32_t each :
       {0xB108U, 0xBF08U, 0xDE00U, 0xDF00U, 0xBE00U, 0xB672U, 0x0001'F100U,
        0x0000'F8D1U, 0xF0F1'FBB0U, 0x8000'F3EFU}) {
    CHECK_FALSE(decoder.decode(std::bit_cast<Code>(each), 0));
  }
}

}  // namespace
}  // namespace mondex::firmware
