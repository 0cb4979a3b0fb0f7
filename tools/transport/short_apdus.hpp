// A card in a reader may give its response in parts, as ISO 7816-3 and 7816-4
// allow. One that speaks T=0 has to.
#pragma once

#include <functional>

#include "tools/transport/socket.hpp"

namespace mondex::transport {

/// Returns nothing if the command or its reply was lost.
using Transmit = std::function<std::optional<Frame>(Bytes)>;

/// Sends the command, again if the card asks for another Le, and fetches each
/// part of the response.
std::optional<Frame> whole_response(Bytes command, bool t0,
                                    const Transmit& transmit);

}  // namespace mondex::transport
