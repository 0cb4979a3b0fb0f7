// Reads one party from a .data file of CARE and the Contract Automata Library:
//
//   Rank: 1
//   Initial state: [0]
//   Final states: [[1, 2]]
//   Transitions:
//   ([0],[!ticket],[1])
#pragma once

#include "tools/contract/check/machine.hpp"

namespace mondex::contract {

/// Does it begin with a rank?
bool is_data_file(std::string_view text);

/// Fills an empty machine. Throws BadInput.
void read_data_file(world::LineReader& in, Machine& machine,
                    const Machine::CheckLabel& check_label);

}  // namespace mondex::contract
