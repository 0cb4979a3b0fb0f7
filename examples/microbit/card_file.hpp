// The card's key and slots: a card file (docs/card-format.md) that lies in
// flash just as the issuer made it.
#pragma once

#include <array>
#include <cstdint>

#include "purse/mondex.h"

namespace microbit {

struct Header {
  std::array<std::uint8_t, 8> magic_and_version;
  std::array<std::uint8_t, 32> key;
  std::array<std::uint8_t, MONDEX_TAG_SIZE> tag;
};

/// Returns whichever of the file's two headers is whole. If neither is, the
/// card will find its storage blank.
Header find_header();

/// The storage and the MAC for a card. The header must outlive that card.
mondex_host host_for(Header& header);

}  // namespace microbit
