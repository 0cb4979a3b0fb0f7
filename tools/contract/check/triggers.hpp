// A rule such as `always [a] O(b)` holds on any model in which `a` never
// happens. That is usually a slip, so it earns a note.
#pragma once

#include "tools/contract/check/check.hpp"

namespace mondex::contract {

/// Checks the clauses that are in force at first, on some model.
using CheckAll = std::function<std::vector<ClauseResult>(Contract&)>;

/// The names of the clauses that hold, and have a rule that is never set off.
/// `results` are those of `check`, which is run again on other clauses.
std::vector<std::string> never_triggered(
    Contract&& contract, const std::vector<ClauseResult>& results,
    const CheckAll& check);

}  // namespace mondex::contract
