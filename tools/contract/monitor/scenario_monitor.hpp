// Judges a scenario by a contract, with one monitor for each payment.
#pragma once

#include <string_view>

#include "spec/protocol.hpp"
#include "tools/contract/monitor/findings.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::contract {

/// Replays the scenario on `purse`. To the monitor of one payment, an accepted
/// step of another payment is an empty step. Throws BadInput.
Audit audit_scenario(Contract& contract, Enforcement enforcement,
                     const spec::Protocol<>& purse,
                     const world::Scenario& scenario);

/// Tells a scenario from a log of actions by its first line.
bool is_scenario(std::string_view text);

}  // namespace mondex::contract
