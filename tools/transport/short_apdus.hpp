// A card in a reader may give its response in parts, as ISO 7816-3 and 7816-4
// allow. One that speaks T=0 has to.
#pragma once

#include <functional>

#include "tools/transport/socket.hpp"

namespace mondex::transport {

/// Returns nothing if the command or its reply was lost.
using Transmit = std::function<std::optional<Frame>(Bytes)>;

/// Does a command reach the card with its meaning intact? T=0 has no way to
/// send an Lc that does not fit, or data together with a limit on the response.
bool t0_carries(Bytes command);

/// Sends the command, again if the card asks for another Le, and fetches each
/// part of the response.
std::optional<Frame> whole_response(Bytes command, bool t0,
                                    const Transmit& transmit);

}  // namespace mondex::transport
