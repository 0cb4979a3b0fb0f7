// Says why a terminal was refused, or did not reach its end.
#pragma once

#include <string>

#include "world/terminal/terminal.hpp"

namespace mondex::world {

/// "3 from card 1 to card 2".
std::string in_words(const Payment<>& payment);

/// `who` is what to call the card that the trouble concerns.
std::string trouble_in(const TerminalState& state, const std::string& who);

}  // namespace mondex::world
