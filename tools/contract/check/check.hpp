// Checks a contract's clauses on a model from a file, or on the purse.
#pragma once

#include "spec/protocol.hpp"
#include "tools/contract/check/model_check.hpp"
#include "world/machine/bounds.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::contract {

struct ClauseResult {
  std::string name;
  Outcome outcome = Outcome::holds;
  std::string why;                 ///< if it is inconclusive
  std::vector<std::string> steps;  ///< a shortest trace, if it fails
  /// A check on the purse also gives the trace as a scenario, and the payment
  /// for which the clause fails.
  std::optional<world::Scenario> scenario;
  std::string payment;
  std::string world;  ///< its bounds, as flags
};

/// Throws BadInput: "file:line: cause". `notes` gets what looks like a slip in
/// the model, although it has a meaning.
std::vector<ClauseResult> check_on_model(
    Contract& contract, std::string_view text, std::string_view file,
    const props::Budget& budget, std::vector<std::string>* notes = nullptr);

/// Checks each clause for every payment of each world. A run may end in any
/// state in which all purses are idle.
std::vector<ClauseResult> check_on_purse(
    Contract& contract, const spec::Protocol<>& purse,
    const std::vector<world::Bounds>& worlds, const props::Budget& budget);

}  // namespace mondex::contract
