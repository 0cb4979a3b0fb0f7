#include "tools/transport/server.hpp"

#include <fmt/format.h>

namespace mondex::transport {
namespace {

/// This is the shortest answer to reset that offers the T=1 protocol.
constexpr std::array<std::uint8_t, 5> kAtr{0x3B, 0x80, 0x80, 0x01, 0x01};

void answer(card::CardFile& card, Socket& socket, const Frame& frame) {
  if (frame.size() != 1) {
    const std::optional<keys::LongApdu> response = card.transmit(frame);
    if (!card.fault().empty())
      fmt::print(stderr, "mondex: storage failed{}\n", card.fault());
    if (response) socket.send(response->bytes());
  } else if (Control{frame[0]} == Control::atr) {
    socket.send(kAtr);
  } else if (Control{frame[0]} != Control::off) {
    card.reset();
  }
}

}  // namespace

void serve(card::CardFile& card, Socket& socket, Duration idle) {
  try {
    while (!card.torn()) {
      const std::optional<Frame> frame = socket.receive(idle);
      if (!frame) return;
      answer(card, socket, *frame);
    }
  } catch (const Gone&) {
    return;
  }
}

}  // namespace mondex::transport
