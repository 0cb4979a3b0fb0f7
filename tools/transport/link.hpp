// A terminal's connection to a card, wherever the card is.
#pragma once

#include <memory>
#include <string>

#include "purse/commands.hpp"
#include "tools/transport/socket.hpp"

namespace mondex::card {

/// While a link is open, nobody else can talk to its card. Replies come in the
/// order of their commands.
class Link {
 public:
  virtual ~Link() = default;

  /// `send` and `receive` throw Gone if the card has been taken away.
  virtual void send(Bytes command) = 0;
  /// Returns nothing if no reply came in time. It may still come later.
  virtual std::optional<Frame> receive() = 0;
  /// Cuts the card's power and gives it back. Throws Gone.
  virtual void cut_power() = 0;
  /// Says why the card's storage last failed, if the link can know that.
  [[nodiscard]] virtual std::string fault() const { return {}; }

  /// Sends a command and returns its reply. Throws Gone if none comes in time.
  Frame exchange(Bytes command);
};

/// `address` is a card file, `tcp:PORT` (or `127.0.0.1:PORT`, `localhost:PORT`)
/// for a served card, or `pcsc:READER` with a reader's number or part of its
/// name. Throws BadInput, or Refused if the card stays in use.
std::unique_ptr<Link> open_link(const std::string& address, Duration timeout);

/// Gives the same text for two ways of writing one address, such as two paths
/// to one file.
std::string canonical_address(const std::string& address);

std::unique_ptr<Link> open_reader(const std::string& reader, Duration timeout);

}  // namespace mondex::card
