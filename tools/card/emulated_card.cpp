#include "tools/card/emulated_card.hpp"

#include "world/errors.hpp"

namespace mondex::card {
namespace {

auto reporting_crashes(const auto& call) {
  try {
    return call();
  } catch (const chip::Crash& crash) {
    throw world::BadInput(std::string("the firmware crashed: ") + crash.what());
  }
}

}  // namespace

Sw EmulatedCard::power_up() {
  return reporting_crashes([&] {
    emulator_.start();
    return emulator_.power_up();
  });
}

Apdu EmulatedCard::transmit(Bytes command) {
  Apdu response;
  response.put(reporting_crashes([&] { return emulator_.transmit(command); }));
  return response;
}

}  // namespace mondex::card
