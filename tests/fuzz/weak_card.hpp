// A card whose tags are all zero, so that a fuzzer gets past them.
#pragma once

#include <cstdlib>

#include "purse/card.hpp"
#include "world/card/memory_storage.hpp"

namespace mondex::test {

struct ZeroMac final : Mac {
  [[nodiscard]] Tag tag(Bytes /*message*/) const override { return {}; }
};

struct WeakCard {
  RealRules<> rules;
  ZeroMac mac;
  world::MemoryStorage storage;
  Card card{rules, storage, mac};
};

inline void expect(bool truth) {
  if (!truth) std::abort();
}

}  // namespace mondex::test
