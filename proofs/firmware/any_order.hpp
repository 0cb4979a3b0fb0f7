// Runs a card's sort of a long log for every order at once.
//
// Eight records can be in half a million orders, which are too many to follow.
// So the records' bytes, and all that is computed from them, are forgotten, and
// each branch on them goes both ways. What is left is pointers and counts. They
// have few values, so the states repeat and the run ends. It covers all that
// the real code can do, and shows nothing about the result or that it comes.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "proofs/firmware/state.hpp"

namespace mondex::firmware {

/// Tells what is forgotten from what is known exactly.
class Forgotten {
 public:
  Forgotten(std::span<const Bits> records, const Convention& convention);

  [[nodiscard]] bool has(Bits bits);
  /// The symbol for what is in one place. Each place keeps its own.
  Bits in_memory(Address address);
  [[nodiscard]] Bits in_register(unsigned index) const {
    return in_registers_.at(index);
  }
  Registers in(Registers registers);

 private:
  Bits added(Bits symbol);

  std::unordered_map<std::uint32_t, bool> known_;
  std::unordered_map<Address, Bits> in_memory_;
  std::vector<Bits> in_registers_;
};

/// A state of the sort.
struct SortState {
  Registers registers;
  /// The bytes that the sort has stored, in front of those that it began with.
  Memory written;
  /// The stack below this has been given up since the sort began.
  Address highest_stack = 0;
};

struct SortResult {
  /// Each is before something that the sort does not do: a call of the host, a
  /// return, a fault, or a branch on anything but the records.
  std::vector<SortState> ends;
  /// All that it has read of the memory that it began with.
  std::map<Address, Bits> reads;
  /// Any end may have stored something forgotten in these, though they are not
  /// set in it.
  std::set<Address> overwritten;
  Address lowest_stack = chip::kStackTop;
};

/// A byte of the memory before the sort, with the records forgotten.
Bits byte_before(const State& entry, const chip::Image& image,
                 Forgotten& forgotten, Address address);

/// Throws Inconclusive if there are too many states.
SortResult sort_in_any_order(Setting& setting, const State& entry,
                             Forgotten& forgotten);

}  // namespace mondex::firmware
