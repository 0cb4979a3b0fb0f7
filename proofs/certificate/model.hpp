// Writes a protocol's cards, rules and world in Coq, by running its C++ on
// symbols.
#pragma once

#include "proofs/certificate/symbols.hpp"

namespace mondex::certificate {

void write_cards(Symbols& symbols, Sections& sections);
void write_rules(Symbols& symbols, Sections& sections);
void write_world(Symbols& symbols, Sections& sections);

}  // namespace mondex::certificate
