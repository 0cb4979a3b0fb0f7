// Asking a card where it stands, and emptying its log.
#pragma once

#include <functional>
#include <vector>

#include "purse/commands.hpp"

namespace mondex::issuer {

/// Sends a command to a card and returns its response, or throws.
using Exchange = std::function<std::vector<std::uint8_t>(Bytes)>;
/// Returns only once a purse's records are safe.
using Archive = std::function<void(Native::Name, const Log<>&)>;

/// The data of a response that must be a success. Throws Refused, or a plain
/// error if the card may have changed.
std::vector<std::uint8_t> ask(const Exchange& exchange, const Apdu& command);

/// The purse, with the size of its log but no records. Nothing authenticates
/// it. Throws Refused if it is of another scheme.
Purse<> enquire(const Exchange& exchange, std::uint64_t scheme);

/// Reads and checks each record of an idle purse. Throws Refused.
Log<> read_log(const Exchange& exchange, const Purse<>& purse, const Mac& mac);

/// Reads the log, archives it, and only then clears it, so it can be stopped at
/// any point and run again. Throws Refused.
Log<> collect(const Exchange& exchange, std::uint64_t scheme, const Mac& mac,
              bool abandon, const Archive& archive);

}  // namespace mondex::issuer
