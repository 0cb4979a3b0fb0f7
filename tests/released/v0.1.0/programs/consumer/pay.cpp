#include <algorithm>
#include <cstdio>
#include <purse/card.hpp>

#include "../support/bare_payment.hpp"

namespace {

using namespace mondex;

class Simulated final : Storage {
 public:
  Simulated(std::uint64_t name, std::uint64_t balance) {
    (void)card_.issue(1, name, balance, {100, 100, 2});
  }

  Apdu operator()(const Apdu& command) {
    return card_.transmit(command.bytes());
  }

 private:
  bool read(unsigned slot, std::span<std::uint8_t, kSlotSize> bytes) override {
    std::ranges::copy(slots_.at(slot), bytes.begin());
    return true;
  }
  bool write(unsigned slot,
             std::span<const std::uint8_t, kSlotSize> bytes) override {
    std::ranges::copy(bytes, slots_.at(slot).begin());
    return true;
  }

  std::array<std::array<std::uint8_t, kSlotSize>, 2> slots_{};
  RealRules<> rules_;
  test::ToyMac mac_;
  Card card_{rules_, *this, mac_};
};

}  // namespace

int main() {
  if (!test::pay_and_clear(Simulated(1, 10), Simulated(2, 0))) return 1;
  std::puts("paid");
}
