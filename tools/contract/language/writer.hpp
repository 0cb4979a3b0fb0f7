// Writes clauses in the syntax that the parser reads.
#pragma once

#include "tools/contract/language/contract.hpp"

namespace mondex::contract {

// These spend from the contract's allowance of work.

std::string write_atom(Contract& contract, Id atom);
/// Writes the contract's declarations, and `items` in the place of its own.
std::string write_contract(Contract& contract, const std::vector<Item>& items);

}  // namespace mondex::contract
