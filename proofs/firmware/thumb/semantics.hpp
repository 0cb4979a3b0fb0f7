// What each instruction does. This is trusted, and is tested against Unicorn.
#pragma once

#include "proofs/firmware/thumb/operation.hpp"

namespace mondex::firmware::thumb {

/// Runs the operation that is at the registers' PC, unless an IT block passes
/// over it, and says whether it did. The registers' `mode` is ITSTATE.
bool execute(const Operation& operation, Registers& registers, Bus& bus);

Bit holds_more_off(const Registers& before, const Registers& after);

}  // namespace mondex::firmware::thumb
