// vpcd's frames on the serial port: a two-byte big-endian length, then that
// many bytes.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace microbit {

/// The buffer is one byte longer than any short APDU. So a frame that is cut to
/// fit is still too long, and the card refuses it.
using FrameBuffer = std::array<std::uint8_t, 262>;

/// Waits for a whole frame, and returns as much of it as fits. A serial line
/// cannot tell that a terminal has left, so a frame that pauses is dropped.
std::span<const std::uint8_t> receive_frame(FrameBuffer& buffer);

void send_frame(std::span<const std::uint8_t> payload);

}  // namespace microbit
