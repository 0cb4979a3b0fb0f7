// Makes a card file so that the card and its entry in the books come together.
//
// The file is first made blank, then the issue is entered as under way, and
// then the card is written. So wherever that stops, the file itself says
// whether the entry stands: a blank file is no card, and anything else may be.
#pragma once

#include "tools/card/card_file.hpp"
#include "tools/issuer/database.hpp"

namespace mondex::issuer {

/// The name of `terms` is `name`, or else the least unused. A second try
/// finishes the first.
Receipt issue_card(Database& scheme, const io::Path& file,
                   std::optional<Native::Name> name, card::Terms terms,
                   const std::string& id);

/// Calls off each issue under way whose file is blank, and confirms the others.
/// One whose file cannot be read just now stays under way.
void settle_issues(Database& scheme);

}  // namespace mondex::issuer
