// Each encoding that the prover supports does on symbols what it does in
// Unicorn on numbers: to the registers, the flags and memory.
#include "proofs/firmware/thumb/semantics.hpp"

#include <unicorn/unicorn.h>

#include <bit>
#include <cstring>
#include <set>

#include "proofs/firmware/thumb/cortex_m.hpp"
#include "proofs/firmware/thumb/decoder.hpp"
#include "proofs/firmware/thumb/encodings.hpp"
#include "tests/support/bit_terms.hpp"
#include "tests/support/catch.hpp"
#include "world/text/hex.hpp"

// Unicorn never frees its map of a page of code that has been written to.
// NOLINTNEXTLINE(bugprone-reserved-identifier): LeakSanitizer chose the name.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:tb_invalidate_phys_page_fast";
}

namespace mondex::firmware::thumb {
namespace {

// Data come first, and then the code. A branch can reach all that is mapped.
constexpr Address kDataSize = 0x4000;
constexpr Address kCode = 0x200'0000;
constexpr Address kMapped = 0x500'0000;

constexpr Features kM3 = kBaseline | kMain;
constexpr Features kM4 = kM3 | kDsp | kFpu;
constexpr Features kM33 = kM4 | kV8;

using Code = std::vector<std::uint8_t>;
using Stores = std::vector<std::tuple<Address, int, std::uint32_t>>;

/// The first halfword of a 32-bit instruction is the high one.
Code code_of(std::initializer_list<std::uint32_t> instructions) {
  Code code;
  for (const std::uint32_t each : instructions) {
    for (const unsigned shift : {16U, 24U, 0U, 8U}) {
      if (shift < 16 || each > 0xFFFF)
        code.push_back(static_cast<std::uint8_t>(each >> shift));
    }
  }
  return code;
}

struct Values {
  /// SP and PC are in their places, and the flags are in `apsr`.
  std::array<std::uint32_t, kS0 + 32> r{};
  std::uint32_t apsr = 0;
  Stores stores;

  friend bool operator==(const Values&, const Values&) = default;
};

class Unicorn {
 public:
  explicit Unicorn(const Processor& processor)
      : ids_(processor.emulation.registers) {
    for (std::size_t i = 0; i < ids_.size(); ++i) {
      const auto& widths = processor.convention.widths;
      if (i >= widths.size() || widths[i] == 0) ids_[i] = 0;
    }
    ids_[kSp] = UC_ARM_REG_SP;
    uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &engine_);
    uc_ctl_set_cpu_model(engine_, processor.emulation.model);
    uc_mem_map(engine_, 0, kMapped, UC_PROT_ALL);
    uc_hook hook = 0;
    uc_hook_add(engine_, &hook, UC_HOOK_MEM_WRITE,
                reinterpret_cast<void*>(&on_store), &stores_, 1, 0);
  }
  ~Unicorn() { uc_close(engine_); }
  Unicorn(const Unicorn&) = delete;
  Unicorn& operator=(const Unicorn&) = delete;

  void poke(Address at, const Code& bytes) {
    uc_mem_write(engine_, at, bytes.data(), bytes.size());
    // An earlier branch may have had these bytes translated.
    uc_ctl_remove_cache(engine_, std::uint64_t{at}, at + bytes.size());
  }
  std::uint32_t peek(Address at, unsigned size) {
    std::uint32_t word = 0;
    uc_mem_read(engine_, at, &word, size);
    return word;
  }
  [[nodiscard]] bool has(std::size_t index) const { return ids_[index] != 0; }

  /// Unicorn does not count the instructions of an IT block one by one, so
  /// several are run up to an address.
  Values run(Values state, std::optional<Address> until) {
    stores_.clear();
    // It does not stop at code that it has already translated.
    if (until)
      uc_ctl_remove_cache(engine_, std::uint64_t{*until},
                          std::uint64_t{*until} + 2);
    for (std::size_t i = 0; i < ids_.size(); ++i) {
      if (has(i)) uc_reg_write(engine_, ids_[i], &state.r.at(i));
    }
    uc_reg_write(engine_, UC_ARM_REG_APSR_NZCVQG, &state.apsr);
    const uc_err error = uc_emu_start(
        engine_, state.r[kPc] + 1, until.value_or(kMapped), 0, until ? 9 : 1);
    for (std::size_t i = 0; i < ids_.size(); ++i) {
      if (has(i)) uc_reg_read(engine_, ids_[i], &state.r.at(i));
    }
    uc_reg_read(engine_, UC_ARM_REG_PC, &state.r[kPc]);
    uc_reg_read(engine_, UC_ARM_REG_XPSR, &state.apsr);
    if (error != UC_ERR_OK) return {};
    return {state.r, state.apsr, stores_};
  }

 private:
  static void on_store(uc_engine*, uc_mem_type, std::uint64_t address, int size,
                       std::int64_t value, void* stores) {
    const auto bits = static_cast<std::uint64_t>(value);
    for (int done = 0; done < size; done += 4) {
      const int part = std::min(size, 4);
      static_cast<Stores*>(stores)->emplace_back(
          address + static_cast<unsigned>(done), part,
          bits >> 8 * done & ones(8 * static_cast<unsigned>(part)));
    }
  }

  std::vector<int> ids_;
  uc_engine* engine_ = nullptr;
  Stores stores_;
};

/// The state is one in which the instruction faults, or leaves the test's data.
struct Unsuitable {};

/// Runs instructions on terms, and then gives their symbols values.
class OnSymbols final : Bus {
 public:
  OnSymbols(test::BitTerms& any, Unicorn& memory, const Convention& convention,
            const Values& before)
      : any_(any), memory_(memory), after_(before) {
    std::array values = before.r;
    values[kNegativeIf] = before.apsr;
    values[kZeroIf] = ~before.apsr & 1U << 30U;
    for (const auto& [flag, place] : kFlags)
      values[flag] = before.apsr >> place;
    values[kPriorityBits] = UINT32_MAX;
    for (const unsigned width : convention.widths) {
      now_.r.push_back(
          width == 0 ? Bits() : any_.term_for(values[now_.r.size()], width));
    }
    now_.sp = before.r[kSp];
    now_.pc = before.r[kPc];
  }

  void step(const Operation& operation) { execute(operation, now_, *this); }

  Values values() {
    for (std::size_t i = 0; i < now_.r.size(); ++i) {
      if (memory_.has(i)) after_.r.at(i) = value_of(now_.r[i]);
    }
    after_.r[kSp] = now_.sp;
    after_.r[kPc] = now_.pc;
    if (now_.pc >= kMapped || now_.mode != 0) throw Unsuitable();
    after_.apsr = value_of(now_.r[kNegativeIf]) & 1U << 31U;
    if (value_of(now_.r[kZeroIf]) == 0) after_.apsr |= 1U << 30U;
    for (const auto& [flag, place] : kFlags)
      after_.apsr |= value_of(now_.r[flag]) << place;
    return after_;
  }

 private:
  static constexpr std::array<std::pair<Register, unsigned>, 4> kFlags = {
      {{kCarry, 29}, {kOverflow, 28}, {kSaturated, 27}, {kGe, 16}}};

  Address checked(Bits address, unsigned size, Alignment alignment,
                  Address end) {
    const Address at = value_of(address);
    if (at > end - size || (at % size != 0 && alignment != Alignment::any))
      throw Unsuitable();
    // Unicorn reports the parts of an access that crosses one of its pages.
    if (at % 1024 > 1024 - size) throw Unsuitable();
    return at;
  }
  bool decide(Bit condition) override { return value_of(condition) != 0; }
  std::uint32_t value_of(Bits bits) override {
    return any_.model(bits).payload;
  }
  Bits load(Bits address, unsigned size, Alignment alignment) override {
    if (!after_.stores.empty()) throw Unsuitable();
    const Address at = checked(address, size, alignment, kMapped);
    return any_.term_for(memory_.peek(at, size), 8 * size);
  }
  void store(Bits address, Bits value, Alignment alignment) override {
    const unsigned size = value.width / 8U;
    after_.stores.emplace_back(checked(address, size, alignment, kDataSize),
                               size, value_of(value));
  }
  void set_stack_pointer(Address address) override {
    if (address % 4 != 0) throw Unsuitable();
    now_.sp = address;
  }
  [[noreturn]] void fault(const std::string&) override { throw Unsuitable(); }
  [[noreturn]] void give_up(const std::string&) override { throw Unsuitable(); }

  test::BitTerms& any_;
  Unicorn& memory_;
  Registers now_;
  Values after_;
};

class Bench {
 public:
  explicit Bench(Features features) : features_(features) {
    // Half of the words can be jumped to. Literals lie around the code.
    for (const auto& [start, size] :
         {std::pair{0U, kDataSize}, std::pair{kCode - 0x1000, 0x8'0000U}}) {
      std::vector<std::uint32_t> words(size / 4);
      for (std::uint32_t& each : words)
        each = any.below(2) == 0 ? any.roll() : pointer() + 1;
      Code bytes(size);
      std::memcpy(bytes.data(), words.data(), size);
      unicorn_.poke(start, bytes);
    }
  }

  test::BitTerms any{126};
  std::set<Mnemonic> tested;

  /// Runs the code both ways from some state, and says whether it could.
  bool compare(const Code& code) {
    std::vector<Operation> operations;
    for (std::span rest(code); !rest.empty();) {
      const std::optional<Operation> next = decode(rest, features_);
      if (!next || reads_unknown(*next)) return false;
      operations.push_back(*next);
      rest = rest.subspan(next->size);
    }
    try {
      compare(code, operations, state_for(operations));
    } catch (const Unsuitable&) {
      return false;
    }
    for (const Operation& each : operations) tested.insert(each.mnemonic);
    return true;
  }

  /// Registers are often r0 to r3, so that one is named twice.
  std::uint32_t example_of(std::string_view pattern) {
    const bool low = any.below(4) == 0;
    const std::uint32_t rare = any.below(3) == 0 ? 2 + any.below(6) : 2;
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      const char letter = pattern[i];
      if (letter == ' ') continue;
      const bool is_high = i + 2 < pattern.size() && pattern[i + 2] == letter;
      const bool drawn = any.below(rare) == 0 && !(low && is_high);
      bits = 2 * bits + (letter == '1' || (letter != '0' && drawn) ? 1 : 0);
    }
    return bits;
  }

 private:
  static bool reads_unknown(const Operation& op) {
    return op.mnemonic == Mnemonic::mrs &&
           std::ranges::count(special::kUnknown, op.imm) != 0;
  }

  Address pointer() { return 0x1000 + 4 * any.below(kDataSize / 16); }

  Values state_for(const std::vector<Operation>& operations) {
    const std::vector<unsigned>& widths = processor_.convention.widths;
    Values state{.apsr = any.roll() & flags_};
    const bool alike = any.below(4) == 0;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (widths[i] == 0 || !unicorn_.has(i)) continue;
      state.r[i] = (alike && i > 0 ? state.r[0] : any.word()) & ones(widths[i]);
    }
    state.r[kSp] = pointer();
    for (const Operation& each : operations) aim(each, state);
    // Every other instruction is not at a multiple of 4.
    state.r[kPc] = next_ += 22;
    return state;
  }

  /// Makes it likely that the operation stays within the data.
  void aim(const Operation& op, Values& state) {
    const auto set = [&](Register which, std::uint32_t value) {
      if (which < kPc && which != kSp) state.r[which] = value;
    };
    const Address odd = any.below(2) == 0 ? any.below(4) : 0;
    if (op.mnemonic == Mnemonic::load || op.mnemonic == Mnemonic::store ||
        op.mnemonic == Mnemonic::table_branch) {
      set(op.m, 4 * any.below(40));
      set(op.n, pointer() + odd);
    } else if (op.writes_pc() || op.d == kSp) {
      set(op.m, pointer() + (op.d == kSp ? 0 : odd | 1U));
    }
  }

  void compare(const Code& code, const std::vector<Operation>& operations,
               const Values& before) {
    // A branch after the code keeps Unicorn from translating much more.
    unicorn_.poke(next_, code);
    unicorn_.poke(next_ + static_cast<Address>(code.size()), code_of({0xE7FE}));
    OnSymbols symbols(any, unicorn_, processor_.convention, before);
    for (const Operation& each : operations) symbols.step(each);
    const Values ours = symbols.values();
    const bool several = operations.size() > 1;
    if (several && ours.r[kPc] - next_ < code.size()) throw Unsuitable();
    Values theirs = unicorn_.run(
        before, several ? std::optional(ours.r[kPc]) : std::nullopt);
    theirs.apsr &= flags_;
    if (ours == theirs) return;
    CAPTURE(world::hex(code), before.r, ours.r, theirs.r, ours.apsr,
            theirs.apsr);
    FAIL_CHECK(processor_.disassemble(code, next_)
               << " differs on " << processor_.name);
  }

  Features features_;
  /// These bits of APSR are N, Z, C and V, then Q, and then GE.
  std::uint32_t flags_ = 0xF000'0000 |
                         ((features_ & kMain) != 0 ? 0x800'0000 : 0) |
                         ((features_ & kDsp) != 0 ? 0xF'0000 : 0);
  Processor processor_ = cortex_m(features_);
  Unicorn unicorn_{processor_};
  Address next_ = kCode;
};

TEST_CASE("each 16-bit instruction of a Cortex-M0 agrees with Unicorn") {
  Bench bench(0);
  int unsupported = 0;
  for (std::uint32_t half = 0; half < 0xE800; ++half) {
    if (!decode(code_of({half}), 0)) ++unsupported;
    // The operations on two registers have few encodings and many cases.
    const int times = half >> 10U == 0x10 ? 12 : 1;
    for (int i = 0; i < times; ++i) bench.compare(code_of({half}));
  }
  // They are undefined, unpredictable, of ARMv7-M, or for the system.
  CHECK(unsupported == 3730);
}

/// The others fault, or mean nothing without another instruction.
bool runs_alone(const Operation& op) {
  using enum Mnemonic;
  return op.mnemonic != undefined && op.mnemonic != udf && op.mnemonic != it &&
         (!op.exclusive || op.mnemonic != store);
}

TEST_CASE("each row of the table of encodings agrees with Unicorn") {
  const Features features = GENERATE(Features{0}, kM3, kM4, kM33);
  const int wanted = features == kM33 ? 80 : 15;
  Bench bench(features);
  for (const Group& group : encodings()) {
    if ((group.needs & ~features) != 0) continue;
    for (const Encoding& each : group.encodings) {
      if (!runs_alone(each.operation)) continue;
      int compared = 0;
      for (int i = 0; i < 200 * wanted && compared < wanted; ++i)
        compared += bench.compare(code_of({bench.example_of(each.pattern)}));
      INFO(each.pattern);
      CHECK(compared >= 10);
    }
  }
}

TEST_CASE("IT blocks agree with Unicorn") {
  Bench bench(kM33);
  std::vector<std::string_view> patterns;
  for (const Group& group : encodings()) {
    for (const Encoding& each : group.encodings) {
      if (runs_alone(each.operation)) patterns.push_back(each.pattern);
    }
  }
  for (int compared = 0; compared < 3000;) {
    const std::uint32_t state = bench.any.below(256);
    Code code = code_of({0xBF00 + state});
    for (int left = 4 - std::countr_zero(state); left > 0; --left) {
      const auto pattern = patterns[bench.any.below(patterns.size())];
      const Code next = code_of({bench.example_of(pattern)});
      code.insert(code.end(), next.begin(), next.end());
    }
    if (code.size() > 2 && bench.compare(code)) ++compared;
  }
  CHECK(bench.tested.contains(Mnemonic::bx));
}

TEST_CASE("an exclusive store after its load agrees with Unicorn") {
  Bench bench(kM33);
  // Each loads r1 from r0, and stores r2 there with its result in r3.
  const auto [load, store] = GENERATE(std::pair{0xE850'1F02U, 0xE840'2302U},
                                      std::pair{0xE8D0'1F4FU, 0xE8C0'2F43U},
                                      std::pair{0xE8D0'1F5FU, 0xE8C0'2F53U},
                                      std::pair{0xE8D0'1FEFU, 0xE8C0'2FE3U});
  int compared = 0;
  for (int i = 0; i < 40; ++i) {
    compared += bench.compare(code_of({load, store}));
    CHECK_FALSE(bench.compare(code_of({load, 0xF3BF'8F2F, store})));
  }
  CHECK(compared >= 10);
}

TEST_CASE("an instruction is supported only where the architecture has it") {
  const auto first_with = [](std::uint32_t instruction) -> std::string {
    for (const Features each : {0U, kBaseline | kV8, kM3, kM4}) {
      if (decode(code_of({instruction}), each)) return cortex_m(each).name;
    }
    return "none";
  };
  CHECK(first_with(0xB672) == "ARMv6-M");                // cpsid i
  CHECK(first_with(0xB108) == "ARMv8-M Baseline");       // cbz
  CHECK(first_with(0xFBB0'F0F1) == "ARMv8-M Baseline");  // udiv
  CHECK(first_with(0xBF08) == "ARMv7-M");                // it
  CHECK(first_with(0xF8D1'0000) == "ARMv7-M");           // ldr.w
  CHECK(first_with(0xFBE2'0163) == "ARMv7E-M");          // umaal
  CHECK_FALSE(decode(code_of({0xE8D0'1FAF}), kM4));      // lda
  // These are svc, bkpt, wfi, a write to CONTROL, ldrt, a load that writes back
  // to its own target, an ldrd of one register twice, and vadd.
  for (const std::uint32_t each :
       {0xDF00U, 0xBE00U, 0xBF30U, 0xF380'8814U, 0xF851'0E00U, 0xF850'0B04U,
        0xE9D1'0000U, 0xEE30'0A20U}) {
    CHECK(first_with(each) == "none");
  }
}

}  // namespace
}  // namespace mondex::firmware::thumb
