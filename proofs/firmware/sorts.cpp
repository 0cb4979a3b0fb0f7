#include "proofs/firmware/sorts.hpp"

#include <algorithm>
#include <ranges>

namespace mondex::firmware {
namespace {

constexpr unsigned kMaxSorts = 4;

Bits any_of(const std::set<Bits>& values) {
  Bits chosen = *values.begin();
  for (const Bits each : values | std::views::drop(1))
    chosen = if_then_else(Terms::current().fresh(1), each, chosen);
  return chosen;
}

}  // namespace

/// Gives each register and each word of memory any value that it has in one of
/// the ends. What was forgotten may be anything.
class Sorts::Joiner {
 public:
  Joiner(const std::vector<SortState>& ends, Forgotten& forgotten,
         const std::function<Bits(Address)>& before)
      : ends_(ends), forgotten_(forgotten), before_(before) {}

  Exit joined(std::set<Address> written) {
    Exit exit{ends_.front().registers};
    Registers& to = exit.registers;
    for (std::size_t i = 0; i < to.r.size(); ++i)
      to.r[i] = join([&](const SortState& end) { return end.registers.r[i]; });
    for (const SortState& end : ends_) {
      exit.highest_stack = std::max(exit.highest_stack, end.highest_stack);
      for (const Address each : end.written.set_below(UINT32_MAX))
        written.insert(each);
    }
    for (const Address each : written) exit.bytes[each] = byte_at(each);
    return exit;
  }

 private:
  Bits join(const auto& value_in) {
    std::set<Bits> values;
    for (const SortState& end : ends_) values.insert(value_in(end));
    const auto is_forgotten = [&](Bits each) { return forgotten_.has(each); };
    if (std::ranges::none_of(values, is_forgotten)) return any_of(values);
    return Terms::current().fresh(values.begin()->width);
  }

  /// The bytes of a pointer go together, so whole words are joined if they can
  /// be.
  Bits byte_at(Address address) {
    const Bits alone =
        join([&](const SortState& end) { return byte_in(end, address); });
    if (alone.is_number() ||
        Terms::current().node(alone).op != Operator::if_then_else)
      return alone;
    const auto [word, is_new] = words_.try_emplace(address / 4);
    if (is_new) {
      word->second = join([&](const SortState& end) {
        const Address first = address / 4 * 4;
        Bits value = byte_in(end, first);
        for (Address i = 1; i < 4; ++i)
          value = concat(byte_in(end, first + i), value);
        return value;
      });
    }
    const bool is_known =
        Terms::current().node(word->second).op != Operator::symbol;
    return is_known ? extract(word->second, 8 * (address % 4), 8) : alone;
  }

  Bits byte_in(const SortState& end, Address address) {
    const Bits byte = end.written.get(address);
    if (byte.width == 8) return byte;
    const bool given_up =
        address >= chip::kStackBottom && address < end.highest_stack;
    return byte.width != 0 || given_up ? forgotten_.in_memory(address)
                                       : before_(address);
  }

  const std::vector<SortState>& ends_;
  Forgotten& forgotten_;
  const std::function<Bits(Address)>& before_;
  std::map<Address, Bits> words_;
};

auto Sorts::sort_from(Setting& setting, const State& entry) -> const Sort& {
  Forgotten forgotten(records_in(setting.reference.purse),
                      setting.program.convention());
  const auto before = [&](Address address) {
    return byte_before(entry, setting.program.image(), forgotten, address);
  };
  Sort sort{forgotten.in(entry.registers), entry.sorts};
  for (const Sort& known : sorts_) {
    if (known.entry == sort.entry && known.earlier_sorts == entry.sorts &&
        std::ranges::all_of(known.reads, [&](const auto& read) {
          return before(read.first) == read.second;
        })) {
      return known;
    }
  }

  SortResult result = sort_in_any_order(setting, entry, forgotten);
  if (result.ends.empty())
    throw world::Inconclusive("the sort of a long log never ends");
  sort.reads = std::move(result.reads);
  sort.lowest_stack = result.lowest_stack;
  std::map<std::array<Address, 3>, std::vector<SortState>> by_place;
  for (const SortState& end : result.ends)
    by_place[{end.registers.pc, end.registers.sp, end.registers.mode}]
        .push_back(end);
  const std::function<Bits(Address)> read = [&](Address address) {
    return sort.reads[address] = before(address);
  };
  for (const auto& [place, ends] : by_place)
    sort.exits.push_back(
        Joiner(ends, forgotten, read).joined(result.overwritten));
  return sorts_.emplace_back(std::move(sort));
}

std::vector<State> Sorts::run_through(Setting& setting, const State& entry) {
  if (entry.sorts == kMaxSorts) {
    throw world::Inconclusive(
        "the sort of a long log keeps branching on other things "
        "than its records, near " +
        setting.program.image().describe(entry.registers.pc));
  }
  const Sort& sort = sort_from(setting, entry);
  setting.lowest_stack_pointer =
      std::min(setting.lowest_stack_pointer, sort.lowest_stack);
  std::vector<State> states;
  Path not_earlier;
  for (const Exit& exit : sort.exits) {
    State& state = states.emplace_back(entry);
    ++state.sorts;
    state.registers = exit.registers;
    state.memory.unset(entry.stack_pointer(), exit.highest_stack);
    for (const auto& [address, byte] : exit.bytes)
      state.memory.set(address, byte);
    // A new symbol picks the exit, so that no input takes two of these paths.
    std::ranges::copy(not_earlier, std::back_inserter(state.path));
    if (&exit == &sort.exits.back()) break;
    state.path.push_back(Terms::current().fresh(1));
    not_earlier.push_back(~state.path.back());
  }
  return states;
}

}  // namespace mondex::firmware
