#include "proofs/firmware/any_order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "proofs/firmware/shortcuts.hpp"

namespace mondex::firmware {
namespace {

/// After so many states more, it looks for arrays whose order it can forget.
constexpr std::size_t kStatesInARound = 100'000;
constexpr std::size_t kTurnsInAWhile = 1024;
constexpr std::size_t kMaxSortStates = 800'000;
constexpr std::size_t kMaxSortSteps = 50'000'000;

/// The instruction is left to the exact run.
struct LeavesSort {};

class AnyOrder final : Bus {
 public:
  AnyOrder(Setting& setting, const State& entry, Forgotten& forgotten,
           Shortcuts& shortcuts)
      : setting_(setting),
        entry_(entry),
        forgotten_(forgotten),
        shortcuts_(shortcuts) {
    open_.push_back(
        {{forgotten_.in(entry_.registers), {}, entry_.stack_pointer()}});
  }

  SortResult result;

  /// Goes on until it has met so many states. Returns whether that was all.
  bool run(std::size_t states) {
    while (!open_.empty() && seen_.size() < states && steps_ < kMaxSortSteps) {
      now_ = std::move(open_.back());
      open_.pop_back();
      try {
        while (step() && steps_ < kMaxSortSteps) continue;
      } catch (const LeavesSort&) {
        if (is_new(true)) result.ends.push_back(now_);
      }
      if (++turns_ % kTurnsInAWhile != 0) continue;
      shortcuts_.find_spills();
      setting_.watch(entry_, {now_.registers.pc, chip::kReturn},
                     kTurnsInAWhile);
    }
    return open_.empty() && steps_ < kMaxSortSteps;
  }

 private:
  /// A state, and how far it has come with its next instruction.
  struct Open : SortState {
    std::vector<std::uint32_t> answers;
    /// These may hold terms that are to be forgotten.
    std::vector<Address> recent;
  };

  /// Returns false if it comes to a state that has been seen.
  bool step() {
    const Instruction* instruction = setting_.program.at(now_.registers.pc);
    const auto byte = [&](Address each) { return byte_at(each); };
    if (instruction == nullptr ||
        !setting_.program.is_as_loaded(now_.registers.pc, byte))
      throw LeavesSort();
    ++steps_;
    const bool calls = instruction->control == Control::calls;
    if (calls) forget_what_is_dead();
    answered_ = 0;
    instruction->run(now_.registers, *this);
    now_.answers.clear();
    return (answered_ == 0 && !calls) || is_new(false);
  }

  /// Forgets all terms over the records at once, so that their symbols can be
  /// used again, and then notes the state.
  bool is_new(bool as_end) {
    if (!as_end) forget_what_is_dead();
    now_.registers = forgotten_.in(now_.registers);
    for (const Address each : std::exchange(now_.recent, {})) {
      if (forgotten_.has(now_.written.get(each))) forget(each);
    }
    std::size_t hash = now_.written.hash() + now_.registers.pc + as_end;
    for (const Bits each : now_.registers.r)
      hash = hash * 1'000'003 + each.payload;
    const auto [first, last] = seen_.equal_range(hash);
    const bool seen = std::any_of(first, last, [&](const auto& entry) {
      const SortState& other = entry.second;
      return other.registers == now_.registers &&
             other.highest_stack == now_.highest_stack &&
             other.written.every_difference(now_.written,
                                            [](Address) { return false; });
    });
    if (!seen) seen_.emplace(hash, now_);
    return !seen;
  }

  /// What is left over in a register or on the stack would tell apart states
  /// that go on alike.
  void forget_what_is_dead() {
    const Shortcuts::Dead& dead = shortcuts_.dead_at(here());
    for (const unsigned i : dead.registers)
      now_.registers.r[i] = forgotten_.in_register(i);
    for (const Address each : dead.bytes) forget(each);
  }

  /// A byte that began as forgotten is left unset, or else the states would
  /// differ in which records have been moved so far.
  void forget(Address address) {
    result.overwritten.insert(address);
    const Bits symbol = forgotten_.in_memory(address);
    if (is_given_up(address) || byte_at_entry(address) == symbol) {
      now_.written.unset(address, address + 1);
    } else {
      now_.written.set(address, symbol);
    }
  }

  [[nodiscard]] Shortcuts::Site here() const {
    return {now_.registers.pc, now_.registers.sp};
  }

  /// Takes one of the values. A copy of the state begins the instruction again
  /// with each of the others.
  std::uint32_t one_of(const std::set<std::uint32_t>& values) {
    if (answered_ == now_.answers.size()) {
      for (const std::uint32_t each : values | std::views::drop(1))
        open_.emplace_back(now_).answers.push_back(each);
      now_.answers.push_back(*values.begin());
    }
    return now_.answers[answered_++];
  }

  bool decide(Bit condition) override {
    if (condition.is_number()) return condition.is(1);
    if (!forgotten_.has(condition)) throw LeavesSort();
    return one_of({0, 1}) != 0;
  }

  // Code with no branch may still choose between a few addresses.
  std::uint32_t value_of(Bits bits) override {
    if (bits.is_number()) return bits.payload;
    if (!forgotten_.has(bits)) throw LeavesSort();
    std::set<std::uint32_t> values;
    for (Path others; auto model = setting_.solver.solve(others);) {
      const Bits value = (*model)(bits);
      if (values.size() > kLogSlots || !values.insert(value.payload).second)
        throw LeavesSort();
      others.push_back(~equal(bits, value));
    }
    return one_of(values);
  }

  Address allowed(chip::Access access, Bits address, unsigned size,
                  Alignment alignment) {
    const Address start = value_of(address);
    const chip::Permissions permissions{setting_.program.image(),
                                        {chip::Function::power_up},
                                        now_.registers.sp};
    if ((alignment == Alignment::to_size && start % size != 0) ||
        !permissions.allow(access, start, size))
      throw LeavesSort();
    return start;
  }

  Bits byte_at(Address address) {
    const Bits byte = now_.written.get(address);
    if (byte.width != 0)
      return is_element(byte) ? Terms::current().fresh(8) : byte;
    return is_given_up(address) ? Terms::current().fresh(8)
                                : byte_at_entry(address);
  }

  [[nodiscard]] bool is_given_up(Address address) const {
    return address >= chip::kStackBottom && address < now_.highest_stack;
  }

  Bits byte_at_entry(Address address) {
    const auto [read, is_first] = result.reads.try_emplace(address);
    if (is_first)
      read->second =
          byte_before(entry_, setting_.program.image(), forgotten_, address);
    return read->second;
  }

  /// Each byte of an array's element holds this mark, which gives its size.
  static Bits element(unsigned size) { return number(size, 3); }
  static bool is_element(Bits byte) { return byte.width == 3; }

  Bits load(Bits address, unsigned size, Alignment alignment) override {
    const Address start = allowed(chip::Access::read, address, size, alignment);
    shortcuts_.note_load(here(), {start, size});
    unsigned marked = 0;
    while (marked < size && now_.written.get(start + marked) == element(size))
      ++marked;
    if (marked == size)
      return number(one_of(shortcuts_.values_of({start, size})), 8 * size);
    Bits value = byte_at(start);
    for (unsigned i = 1; i < size; ++i)
      value = concat(byte_at(start + i), value);
    return value;
  }

  void store(Bits address, Bits value, Alignment alignment) override {
    const unsigned size = value.width / 8U;
    const Address start =
        allowed(chip::Access::write, address, size, alignment);
    const bool in_array =
        value.is_number() &&
        shortcuts_.note_store(here(), {start, size}, value.payload);
    for (unsigned i = 0; i < size; ++i) {
      now_.written.set(start + i,
                       in_array ? element(size) : extract(value, 8 * i, 8));
      if (value.is_term) now_.recent.push_back(start + i);
    }
  }

  void set_stack_pointer(Address address) override {
    if (address < chip::kStackBottom || address > chip::kStackTop ||
        address % 4 != 0)
      throw LeavesSort();
    now_.written.unset(now_.registers.sp, address);
    now_.registers.sp = address;
    now_.highest_stack = std::max(now_.highest_stack, address);
    result.lowest_stack = std::min(result.lowest_stack, address);
  }

  [[noreturn]] void fault(const std::string& /*what*/) override {
    throw LeavesSort();
  }

  [[noreturn]] void give_up(const std::string& /*why*/) override {
    throw LeavesSort();
  }

  Setting& setting_;
  const State& entry_;
  Forgotten& forgotten_;
  Shortcuts& shortcuts_;
  Open now_;
  std::size_t answered_ = 0;
  std::vector<Open> open_;
  std::unordered_multimap<std::size_t, SortState> seen_;
  std::size_t steps_ = 0;
  std::size_t turns_ = 0;
};

}  // namespace

Forgotten::Forgotten(std::span<const Bits> records,
                     const Convention& convention) {
  Terms& terms = Terms::current();
  for (const Bits byte : records) {
    if (byte.is_term) added(byte);
  }
  for (const unsigned width : convention.widths) {
    const std::string name = fmt::format("forgotten.r{}", in_registers_.size());
    in_registers_.push_back(width == 0 ? Bits()
                                       : added(terms.symbol(name, width)));
  }
}

Bits Forgotten::added(Bits symbol) {
  known_[symbol.payload] = true;
  return symbol;
}

bool Forgotten::has(Bits bits) {
  if (bits.is_number()) return false;
  const auto found = known_.find(bits.payload);
  if (found != known_.end()) return found->second;
  const Node node = Terms::current().node(bits);
  // A symbol with no name is what the host or an earlier call has left behind.
  if (node.op == Operator::symbol) return Terms::current().name(bits).empty();
  const bool result = has(node.a) || has(node.b) || has(node.c);
  return known_[bits.payload] = result;
}

Bits Forgotten::in_memory(Address address) {
  const auto [entry, is_new] = in_memory_.try_emplace(address);
  if (is_new)
    entry->second =
        added(Terms::current().symbol(fmt::format("forgotten.{}", address), 8));
  return entry->second;
}

Registers Forgotten::in(Registers registers) {
  for (std::size_t i = 0; i < registers.r.size(); ++i) {
    if (has(registers.r[i])) registers.r[i] = in_registers_[i];
  }
  return registers;
}

Bits byte_before(const State& entry, const chip::Image& image,
                 Forgotten& forgotten, Address address) {
  const Bits byte = byte_in(entry.memory, image, address);
  return byte.width == 0 || forgotten.has(byte) ? forgotten.in_memory(address)
                                                : byte;
}

SortResult sort_in_any_order(Setting& setting, const State& entry,
                             Forgotten& forgotten) {
  // A run counts only if no element of an array has met a new number in it.
  for (Shortcuts shortcuts(setting.program);;) {
    const std::size_t before = shortcuts.size();
    AnyOrder sort(setting, entry, forgotten, shortcuts);
    for (std::size_t states = kStatesInARound;
         states <= kMaxSortStates && shortcuts.size() == before;
         states += kStatesInARound) {
      if (!sort.run(states))
        shortcuts.find_arrays();
      else if (shortcuts.size() == before)
        return std::move(sort.result);
    }
    if (shortcuts.size() != before) continue;
    throw world::Inconclusive(
        fmt::format("the sort of a log of {} records, which begins at {}, has "
                    "too many states; a selection sort has the fewest",
                    setting.given.records,
                    setting.program.image().describe(entry.registers.pc)));
  }
}

}  // namespace mondex::firmware
