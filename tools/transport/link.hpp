// A terminal's connection to a card, wherever the card is.
#pragma once

#include <memory>
#include <string>

#include "purse/commands.hpp"
#include "tools/transport/socket.hpp"

namespace mondex::transport {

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
  /// Can the link bring this command to the card just as it is meant?
  [[nodiscard]] virtual bool carries(Bytes /*command*/) const { return true; }
  /// Says why the card's storage last failed, if the link can know that.
  [[nodiscard]] virtual std::string fault() const { return {}; }

  /// Sends a command and returns its reply. Throws Gone if none comes in time.
  Frame exchange(Bytes command);

  /// A card may have several applications, so a terminal begins with this.
  /// Throws Gone, or Refused if the card has no purse.
  void select() { check_selected(exchange(select_command().bytes())); }
  virtual void check_selected(Bytes reply) const;
};

/// Pulls the cards away at a chosen command or reply.
class FrameCounter {
 public:
  /// Frames count from 1. With 0, the cards stay.
  explicit FrameCounter(std::uint64_t tear_at) : tear_at_(tear_at) {}

  /// Throws Gone if this frame is the one that must never arrive.
  void count();

 private:
  std::uint64_t tear_at_;
  std::uint64_t frames_ = 0;
};

/// `address` is a card file, `tcp:PORT` (or `127.0.0.1:PORT`, `localhost:PORT`)
/// for a served card, or `pcsc:READER` with a reader's number or part of its
/// name. Throws BadInput, or Refused if the card stays in use.
std::unique_ptr<Link> open_link(const std::string& address, Duration timeout);

/// Does the address name a file, and not a port or a reader?
bool names_a_file(const std::string& address);
/// Throws BadInput if no command could reach a card file of this name.
void check_card_file_name(const std::string& name);

/// Gives the same text for two ways of writing one address. Whoever needs
/// several cards takes them in the order of these, so nobody can deadlock.
std::string canonical_address(const std::string& address);

}  // namespace mondex::transport
