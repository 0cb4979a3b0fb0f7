// Frames on loopback TCP, as vsmartcard's vpcd has them: a two-byte big-endian
// length and a payload.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <vector>

#include "purse/bytes.hpp"
#include "tools/io/file.hpp"

namespace mondex::transport {

/// vpcd controls a card's power with frames of one byte, which no APDU can be.
enum class Control : std::uint8_t { off = 0, on = 1, reset = 2, atr = 4 };

using Frame = std::vector<std::uint8_t>;
using Duration = std::chrono::duration<double>;

/// Thrown when the other end has gone and no more replies can come.
class Gone : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Socket {
 public:
  explicit Socket(io::Descriptor connected);
  /// Throws BadInput if nothing listens there.
  static Socket connect(std::uint16_t port, Duration timeout);

  /// `send` and `receive` throw Gone if the connection has closed.
  void send(Bytes payload);
  /// Returns nothing if no whole frame came in time. A negative time means no
  /// limit.
  std::optional<Frame> receive(Duration timeout);

 private:
  std::optional<Frame> take_frame();

  io::Descriptor socket_;
  Frame received_;
};

class Listener {
 public:
  /// Port 0 takes any that is free. Throws BadInput.
  explicit Listener(std::uint16_t port);

  [[nodiscard]] std::uint16_t port() const { return port_; }
  Socket accept();

 private:
  io::Descriptor socket_;
  std::uint16_t port_ = 0;
};

}  // namespace mondex::transport
