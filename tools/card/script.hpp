// Commands for a card, as people type them and as `scriptor` reads them.
#pragma once

#include <string>

#include "tools/transport/socket.hpp"

namespace mondex::card {

/// An empty frame stands for a reset.
using Script = std::vector<transport::Frame>;

/// Each argument is a command, a script's file, or `-` for standard input. If
/// each is one byte, together they are one command. Throws BadInput.
Script script_in(const std::vector<std::string>& arguments);

}  // namespace mondex::card
