// Suggests steps to someone who plays the terminal.
#pragma once

#include <vector>

#include "spec/protocol.hpp"
#include "world/machine/world.hpp"
#include "world/text/labels.hpp"

namespace mondex::world {

/// The steps that would be accepted and would change something, in a fixed
/// order. There is no end to the starts, so it has only those of a new payment
/// of 1, and of the payments that have been begun.
std::vector<spec::Step<>> moves_in(const spec::Protocol<>& protocol,
                                   const World& world);

}  // namespace mondex::world
