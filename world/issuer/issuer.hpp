// The issuer's logic: emptying a card's log, and saying what is owed.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "purse/commands.hpp"
#include "spec/logic.hpp"

namespace mondex::world {

/// Sends a command to a card and returns its response, or throws.
using Exchange = std::function<std::vector<std::uint8_t>(Bytes)>;
/// Returns only once a purse's records are safe.
using Archive = std::function<void(Native::Name, const Log<>&)>;

struct Collection {
  Native::Name name = 0;
  Log<> records;
};

/// Reads the log, archives it, and only then clears it, so it can be stopped at
/// any point and run again. Throws Refused.
Collection collect(const Exchange& exchange, std::uint64_t scheme,
                   const Mac& mac, bool abandon, const Archive& archive);

struct Reconciliation {
  /// Both parties have logged these, so their value is lost.
  std::vector<Payment<>> lost;
  std::map<Native::Name, spec::Wide> owed;  ///< to each payer
  /// Records whose other half is not in, and may never be.
  std::vector<Message<>> unmatched;
};

/// `archive` has each record as the result that brought it.
Reconciliation reconcile(const std::vector<Message<>>& archive);

}  // namespace mondex::world
