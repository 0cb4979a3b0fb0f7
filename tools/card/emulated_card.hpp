// A card whose code is a Cortex-M program, with the interface of `Card`.
#pragma once

#include "proofs/firmware/chip/emulator.hpp"
#include "purse/store.hpp"

namespace mondex::card {

/// Each function throws BadInput if the program crashes.
class EmulatedCard final : chip::Host {
 public:
  /// The three must outlive the card.
  EmulatedCard(const chip::Image& image, Storage& storage, const Mac& mac)
      : storage_(storage), mac_(mac), emulator_(image, *this) {}

  /// The chip starts afresh, having lost all that was in its RAM.
  Sw power_up();
  Apdu transmit(Bytes command);

 private:
  std::uint32_t read(unsigned slot, std::span<std::uint8_t> bytes) override {
    return storage_.read(slot, bytes.first<kSlotSize>()) ? 0 : 1;
  }
  std::uint32_t write(unsigned slot, Bytes bytes) override {
    return storage_.write(slot, bytes.first<kSlotSize>()) ? 0 : 1;
  }
  [[nodiscard]] Tag tag(Bytes message) const override {
    return mac_.tag(message);
  }

  Storage& storage_;
  const Mac& mac_;
  chip::Emulator emulator_;
};

}  // namespace mondex::card
