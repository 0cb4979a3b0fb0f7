// The serial port behind the micro:bit's USB socket: 115,200 baud, 8N1.
#pragma once

#include <cstdint>
#include <optional>

namespace microbit {

void start_serial();

/// Sleeps until a byte comes. It gives nothing after about half a second.
std::optional<std::uint8_t> receive_byte();

void send_byte(std::uint8_t byte);

}  // namespace microbit
