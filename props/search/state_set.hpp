// An exact, insert-only set of states that threads can share.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "props/search/huge_pages.hpp"

namespace mondex::props {

/// Any word but all ones. A model with larger states numbers them.
using State = std::uint64_t;

/// Open addressing with linear probing. Each slot holds a whole state, so no
/// two states are ever taken for one.
class StateSet {
 public:
  StateSet() = default;
  explicit StateSet(std::size_t slots) : pages_(slots) {}

  [[nodiscard]] std::size_t slots() const { return pages_.words().size(); }
  /// Probes get long beyond this, and the caller must not pass it.
  [[nodiscard]] std::size_t capacity() const { return slots() / 4 * 3; }

  /// Calls `on_new` for each state that was not in the set. Nearly every probe
  /// misses the cache, so the slots are fetched well ahead.
  void insert(std::span<const State> states, auto&& on_new) {
    constexpr std::size_t kAhead = 24;
    const std::span<std::uint64_t> table = pages_.words();
    for (std::size_t i = 0; i < states.size() + kAhead; ++i) {
      if (i < states.size()) {
        __builtin_prefetch(&table[first_slot(states[i], table.size())], 1);
      }
      if (i >= kAhead && insert(table, states[i - kAhead])) {
        on_new(states[i - kAhead]);
      }
    }
  }

 private:
  static std::size_t first_slot(State state, std::size_t slots) {
    constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;
    std::uint64_t hash = state * kGolden;
    hash = (hash ^ (hash >> 32U)) * kGolden;
    return static_cast<std::size_t>(__uint128_t{hash} * slots >> 64U);
  }

  static bool insert(std::span<std::uint64_t> table, State state) {
    const std::uint64_t stored = ~state;  // so that 0 means an empty slot
    for (std::size_t i = first_slot(state, table.size());; ++i) {
      if (i == table.size()) i = 0;
      const std::atomic_ref slot(table[i]);
      std::uint64_t found = slot.load(std::memory_order_relaxed);
      if (found == 0 && slot.compare_exchange_strong(found, stored))
        return true;
      if (found == stored) return false;
    }
  }

  HugePages pages_;
};

}  // namespace mondex::props
