#include "proofs/firmware/state.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace mondex::firmware {
namespace {

bool go_on_alike(const Registers& a, const Registers& b, RegisterSet live) {
  for (unsigned i = 0; i < a.r.size(); ++i) {
    if (live[i] && a.r[i] != b.r[i] && !(a.r[i].is_term && b.r[i].is_term))
      return false;
  }
  return a.sp == b.sp && a.mode == b.mode;
}

/// Two paths that are in no comparison count too.
bool are_in_one_comparison(const State& a, const State& b) {
  if (!a.comparison || !b.comparison) return !a.comparison && !b.comparison;
  const std::size_t start = a.comparison->start;
  return a.comparison->records == b.comparison->records &&
         start == b.comparison->start &&
         std::ranges::equal(std::span(a.path).first(start),
                            std::span(b.path).first(start));
}

bool is_uninitialised(const Memory& memory, Address address) {
  const Bits byte = memory.get(address);
  if (byte.width == 0) return address >= chip::kHostArea;
  const Terms& terms = Terms::current();
  return byte.is_term && terms.node(byte).op == Operator::symbol &&
         terms.name(byte).empty();
}

/// It also lists the bytes of memory that differ.
bool go_on_alike(const State& a, const State& b, const Place& place,
                 std::vector<Address>& differing) {
  return a.memory.every_difference(b.memory, [&](Address address) {
    differing.push_back(address);
    const Address word = (address - a.stack_pointer()) / 4;
    return (word < place.spent.size() && place.spent[word]) ||
           (is_uninitialised(a.memory, address) &&
            is_uninitialised(b.memory, address));
  });
}

/// The paths that leave a loop share the beginnings of their conditions, and so
/// do these terms.
Bit all_in_turn(std::span<const Bit> conditions) {
  return std::accumulate(conditions.begin(), conditions.end(), truth(true),
                         std::bit_and());
}

void choose(Bit mine, Registers& to, const Registers& other) {
  for (std::size_t i = 0; i < to.r.size(); ++i)
    to.r[i] = if_then_else(mine, to.r[i], other.r[i]);
}

void choose(Bit mine, Memory& to, const Memory& other, Address address) {
  const Bits any = Terms::current().fresh(8);
  const auto byte_in = [&](const Memory& memory) {
    return is_uninitialised(memory, address) ? any : memory.get(address);
  };
  to.set(address, if_then_else(mine, byte_in(to), byte_in(other)));
}

void choose(Bit mine, Accesses& to, Accesses other) {
  to.next = std::max(to.next, other.next);
  to.made.resize(to.next, truth(false));
  other.made.resize(to.next, truth(false));
  for (std::size_t i = 0; i < to.next; ++i)
    to.made[i] = if_then_else(mine, to.made[i], other.made[i]);
}

}  // namespace

Bits byte_in(const Memory& memory, const chip::Image& image, Address address) {
  const Bits byte = memory.get(address);
  if (byte.width != 0) return byte;
  const chip::Section* section = image.section_at(address);
  if (section == nullptr || !section->is_initialised) return {};
  return number(section->bytes[address - section->start], 8);
}

// Once every byte has been looked at, a look at the first begins another. A
// wrong guess costs only time, since it just decides when Z3 is asked.
bool Comparison::goes_on(const Path& path, Bit compared, Bit condition) {
  if (compared != records || ++branches > 4 * kPaymentSize) return false;
  Terms& terms = Terms::current();
  const std::vector<Bits>& bytes = terms.symbols_in(records);
  const Bit so_far = conjunction(std::span(path).subspan(start));
  return !std::ranges::binary_search(terms.symbols_in(condition), bytes[0]) ||
         !std::ranges::includes(terms.symbols_in(so_far), bytes);
}

bool join(State& state, const State& other, const Place& place) {
  if (!go_on_alike(state.registers, other.registers, place.live) ||
      !are_in_one_comparison(state, other) || state.order != other.order ||
      state.sorts != other.sorts || state.has_code != other.has_code ||
      state.storage.slots != other.storage.slots) {
    return false;
  }
  std::vector<Address> differing;
  if (!go_on_alike(state, other, place, differing)) return false;

  // The two parted at a condition, so no input takes both.
  const auto [parting, others] = std::ranges::mismatch(state.path, other.path);
  const Bit mine = all_in_turn({parting, state.path.end()});
  const Bit either = mine | all_in_turn({others, other.path.end()});
  state.path.erase(parting, state.path.end());
  if (!either.is(1)) state.path.push_back(either);
  state.is_joined = !either.is(1);
  if (state.comparison && other.comparison) {
    state.comparison->branches =
        std::max(state.comparison->branches, other.comparison->branches);
  }
  choose(mine, state.registers, other.registers);
  for (const Address each : differing)
    choose(mine, state.memory, other.memory, each);
  choose(mine, state.storage.accesses, other.storage.accesses);
  state.steps = std::max(state.steps, other.steps);
  return true;
}

// The order of several records has no small diagram.
void tidy_after_joins(State& state, BitSolver& solver) {
  if (!std::exchange(state.is_joined, false) || !state.order.empty()) return;
  state.path.back() = solver.tidied(state.path.back());
  if (state.path.back().is(1)) state.path.pop_back();
}

}  // namespace mondex::firmware
