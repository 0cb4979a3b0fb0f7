// The two slots of a block list, in ordinary memory.
#pragma once

#include "purse/keys/host.hpp"

namespace mondex::test {

struct MemoryLists : keys::ListStorage {
  std::array<Slot, 2> slots{};

  bool read_list(unsigned slot, Slot& bytes) override {
    bytes = slots.at(slot);
    return true;
  }

  bool write_list(unsigned slot, const Slot& bytes) override {
    slots.at(slot) = bytes;
    return true;
  }
};

}  // namespace mondex::test
