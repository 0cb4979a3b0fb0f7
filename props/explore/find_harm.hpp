// Looks for the harm that a faulty purse can do, in a few small worlds.
#pragma once

#include <optional>

#include "props/search/search.hpp"
#include "spec/protocol.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::props {

/// A short run in which the ledger sees harm, or a property of the
/// variant breaks. It tries for a second or two, so finding none shows nothing.
std::optional<world::Scenario> find_harm(const spec::Protocol<>& protocol,
                                         const Budget& budget);

}  // namespace mondex::props
