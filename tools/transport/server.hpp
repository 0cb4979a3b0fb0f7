// Serves a card file to one reader or terminal.
#pragma once

#include "tools/card/card_file.hpp"
#include "tools/transport/socket.hpp"

namespace mondex::card {

/// Returns when the other end leaves or is idle for that long (if that is not
/// negative), or when the card is torn.
void serve(CardFile& card, Socket& socket, Duration idle);

}  // namespace mondex::card
