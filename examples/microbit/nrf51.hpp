// The nRF51's peripherals. microbit.ld gives their addresses.
#pragma once

#include <array>
#include <cstdint>

namespace microbit {

/// A block of registers, each known by its offset in bytes.
struct Peripheral {
  std::array<volatile std::uint32_t, 1024> words;

  volatile std::uint32_t& operator[](unsigned offset) {
    return words[offset / 4];
  }

  /// Returns whether the event has happened since it was last taken.
  bool take(unsigned event) {
    if ((*this)[event] == 0) return false;
    (*this)[event] = 0;
    return true;
  }
};

extern "C" Peripheral clocks, uart, timer, nvmc, gpio, nvic;

}  // namespace microbit
