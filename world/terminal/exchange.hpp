// Talking to a card, one command at a time.
#pragma once

#include <functional>
#include <vector>

#include "purse/commands.hpp"

namespace mondex::world {

/// Sends a command to a card and returns its response, or throws.
using Exchange = std::function<std::vector<std::uint8_t>(Bytes)>;

/// The data of a response that must be a success. Throws Refused, or a plain
/// error if the card may have changed.
std::vector<std::uint8_t> data_of(std::vector<std::uint8_t> reply);

inline std::vector<std::uint8_t> ask(const Exchange& card, Bytes command) {
  return data_of(card(command));
}

}  // namespace mondex::world
