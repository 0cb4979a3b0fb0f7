#include "examples/microbit/frames.hpp"

#include <algorithm>

#include "examples/microbit/serial.hpp"

namespace microbit {
namespace {

std::optional<std::size_t> receive_length() {
  const auto high = receive_byte();
  if (!high) return {};
  const auto low = receive_byte();
  if (!low) return {};
  return *high * 256U + *low;
}

bool receive_payload(std::size_t length, FrameBuffer& buffer) {
  for (std::size_t i = 0; i < length; ++i) {
    const auto byte = receive_byte();
    if (!byte) return false;
    if (i < buffer.size()) buffer[i] = *byte;
  }
  return true;
}

}  // namespace

std::span<const std::uint8_t> receive_frame(FrameBuffer& buffer) {
  while (true) {
    const auto length = receive_length();
    if (length && receive_payload(*length, buffer))
      return {buffer.data(), std::min(*length, buffer.size())};
  }
}

void send_frame(std::span<const std::uint8_t> payload) {
  send_byte(static_cast<std::uint8_t>(payload.size() >> 8U));
  send_byte(static_cast<std::uint8_t>(payload.size()));
  for (const std::uint8_t byte : payload) send_byte(byte);
}

}  // namespace microbit
