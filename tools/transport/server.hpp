// Serves a card file to one reader or terminal.
#pragma once

#include "tools/card/card_file.hpp"
#include "tools/transport/socket.hpp"

namespace mondex::transport {

/// Returns when the other end leaves or is silent for `idle`, or when the
/// card's power is cut. A negative `idle` is no limit.
void serve(card::CardFile& card, Socket& socket, Duration idle);

}  // namespace mondex::transport
