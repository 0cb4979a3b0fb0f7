// The issuer's purse: an ordinary card whose storage is in the books.
#pragma once

#include "tools/issuer/order.hpp"

namespace mondex::issuer {

/// Makes it if there is none. It is named 0, or if a card has that name, by the
/// greatest that is free.
Purse<> own_purse(Scheme& scheme);

/// Sends it a command. No reply leaves until the new purse is committed, with
/// the event that this begins or ends. A payment that it begins is entered as
/// an event of this order, whose `command` is the kind.
std::vector<std::uint8_t> tell_own_purse(Scheme& scheme, Bytes command,
                                         const Order& order = {});

}  // namespace mondex::issuer
