// Shuts a card out: at the issuer by the books, and at other cards by a signed
// list. That list is also the only calendar that a card has.
#pragma once

#include "tools/issuer/order.hpp"
#include "world/terminal/exchange.hpp"

namespace mondex::issuer {

/// Today's list, which is signed and committed if it has not been. It is empty
/// in a scheme with a shared key. If too many cards are blocked, the last wait
/// until earlier ones expire.
card::Signed newest_list(Scheme& scheme);

void give_newest_list(Scheme& scheme, const world::Exchange& card);

/// Returns false if it was blocked already. Throws Refused if the books have no
/// such card.
bool block(Scheme& scheme, Native::Name card);

}  // namespace mondex::issuer
