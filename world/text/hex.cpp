#include "world/text/hex.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mondex::world {

std::string hex(Bytes bytes) {
  return fmt::format("{:02X}", fmt::join(bytes, ""));
}

}  // namespace mondex::world
