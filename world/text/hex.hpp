// Bytes as hexadecimal text.
#pragma once

#include <string>

#include "purse/bytes.hpp"

namespace mondex::world {

std::string hex(Bytes bytes);

}  // namespace mondex::world
