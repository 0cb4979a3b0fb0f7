// Asking a card where it stands, and emptying its log.
#pragma once

#include <functional>
#include <vector>

#include "tools/card/scheme_keys.hpp"
#include "world/terminal/exchange.hpp"

namespace mondex::issuer {

using world::ask;
using world::Exchange;

/// Returns only once a purse's records are safe.
using Archive = std::function<void(Native::Name, const Log<>&)>;

/// With keys for each card, the result has the card prove its answer to every
/// enquiry, and throws Refused if it does not. `keys` must outlive it.
Exchange with_proofs(Exchange card, const card::SchemeKeys& keys);

/// The purse, with the size of its log but no records. Only `with_proofs`
/// authenticates it. Throws Refused if it is of another scheme.
Purse<> enquire(const Exchange& exchange, std::uint64_t scheme);

/// Reads and checks each record of an idle purse. Throws Refused.
Log<> read_log(const Exchange& exchange, const Purse<>& purse, const Mac& mac);

/// Reads the log, archives it, and only then clears it, so it can be stopped at
/// any point and run again. Throws Refused.
Log<> collect(const Exchange& exchange, const card::SchemeKeys& keys,
              bool abandon, const Archive& archive);

}  // namespace mondex::issuer
