// Two real cards in memory, for a terminal under study to talk to.
#pragma once

#include <array>

#include "purse/card.hpp"
#include "world/terminal/terminal.hpp"

namespace mondex::props {

/// Plain bytes, so that a search can keep it in a state.
class CardPair {
 public:
  static constexpr Native::Value kBalance = 10;

  /// The payer is named 1, is new and has kBalance. The payee is named 2 and
  /// has had one payment of 0, so that their numbers differ and its first eaTo
  /// means nothing.
  explicit CardPair(bool same_scheme = true);

  Apdu transmit(world::Party to, Bytes command, const Rules<>& rules);
  [[nodiscard]] Purse<> purse(world::Party party) const;

  /// The payee gets a payment of 0 from some third card.
  void interpose(const Rules<>& rules);

 private:
  /// Both slots of a card are equal between commands, so one is kept.
  std::array<std::array<std::uint8_t, kSlotSize>, 2> slots_{};
};

}  // namespace mondex::props
