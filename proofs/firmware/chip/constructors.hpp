// Finds the functions that start-up code calls before the card's.
#pragma once

#include "proofs/firmware/chip/image.hpp"

namespace mondex::chip {

/// They are in the order in which they are called.
std::vector<Address> find_constructors(const Image& image);

}  // namespace mondex::chip
