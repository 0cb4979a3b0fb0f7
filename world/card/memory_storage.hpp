// A card's storage in ordinary memory.
#pragma once

#include <algorithm>

#include "purse/store.hpp"

namespace mondex::world {

struct MemoryStorage : Storage {
  std::array<std::array<std::uint8_t, kSlotSize>, 2> slots{};

  bool read(unsigned slot, std::span<std::uint8_t, kSlotSize> bytes) override {
    std::ranges::copy(slots[slot], bytes.begin());
    return true;
  }

  bool write(unsigned slot,
             std::span<const std::uint8_t, kSlotSize> bytes) override {
    std::ranges::copy(bytes, slots[slot].begin());
    return true;
  }
};

}  // namespace mondex::world
