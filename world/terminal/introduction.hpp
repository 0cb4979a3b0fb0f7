// What a terminal does for cards that have keys of their own, before they can
// pay. None of it touches a purse. Each function throws as `ask` does.
#pragma once

#include "purse/keys/formats.hpp"
#include "world/terminal/exchange.hpp"

namespace mondex::world {

keys::LongApdu layer_command(keys::Ins ins, Bytes data = {},
                             std::size_t p2 = 0);
/// Is it one of the commands that these functions send?
bool is_of_introduction(Bytes command);

std::vector<std::uint8_t> certificate_of(const Exchange& card);
void meet(const Exchange& card, Bytes certificate);

/// It is empty if the card has none.
std::vector<std::uint8_t> list_of(const Exchange& card);
/// It does nothing to a card that has a list which is as new.
void give_list(const Exchange& card, Bytes list);

/// Passes the newer block list to the other card, and has each meet the other.
void introduce(const Exchange& a, const Exchange& b);

}  // namespace mondex::world
