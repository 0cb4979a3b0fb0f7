// The issuer's purse: an ordinary card whose storage is in the books.
#pragma once

#include "tools/issuer/issuer.hpp"

namespace mondex::issuer {

/// Makes it if there is none. It is named 0, or if a card has that name, by the
/// greatest that is free.
Purse<> own_purse(Scheme& scheme);

/// Sends it a command. No reply leaves until the new purse is committed, with
/// the event that this begins or ends. A payment that it begins is entered as
/// one of this `kind`.
std::vector<std::uint8_t> tell_own_purse(Scheme& scheme, Bytes command,
                                         Event::Kind kind = {});

}  // namespace mondex::issuer
