// A Mondex card on a BBC micro:bit v1. README.md says how to run it.
#include "examples/microbit/card_file.hpp"
#include "examples/microbit/frames.hpp"
#include "examples/microbit/serial.hpp"
#include "purse/mondex.h"

namespace microbit {
namespace {

/// A frame of one byte is one of these, and not an APDU.
constexpr std::uint8_t kPowerOff = 0, kPowerOn = 1, kReset = 2, kGetAtr = 4;
constexpr std::array<std::uint8_t, 5> kAtr{0x3B, 0x80, 0x80, 0x01, 0x01};

// The card forgets what it had in RAM, and loads its purse at the next command.
// To load it now would take so long that the UART could lose the next frame.
void control(mondex_card& card, const mondex_host& host, std::uint8_t request) {
  if (request == kGetAtr) send_frame(kAtr);
  if (request == kPowerOff || request == kPowerOn || request == kReset)
    mondex_card_init(&card, &host);
}

void answer(mondex_card& card, std::span<const std::uint8_t> command) {
  std::array<std::uint8_t, MONDEX_MAX_RESPONSE> response{};
  const std::size_t size = mondex_card_transmit(
      &card, command.data(), command.size(), response.data());
  send_frame({response.data(), size});
}

}  // namespace

/// The processor starts here.
extern "C" [[noreturn]] void reset() {
  Header header = find_header();
  const mondex_host host = host_for(header);
  mondex_card card{};
  mondex_card_init(&card, &host);
  // If this fails, each command tries again and reports why.
  mondex_card_power_up(&card);

  start_serial();
  FrameBuffer buffer{};
  while (true) {
    const auto frame = receive_frame(buffer);
    if (frame.size() == 1) {
      control(card, host, frame[0]);
    } else {
      answer(card, frame);
    }
  }
}

/// After a fault the card says nothing until the board is reset.
extern "C" [[noreturn]] void halt() {
  while (true) asm volatile("wfi");
}

}  // namespace microbit
