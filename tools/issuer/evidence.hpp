// Facts that cannot be so if every card is as it was issued, and the books are
// whole.
#pragma once

#include "tools/issuer/books.hpp"

namespace mondex::issuer {

struct Evidence {
  std::string kind;  ///< One of those that docs/scheme.md lists.
  std::string text;
};

/// All that the books show by themselves.
std::vector<Evidence> evidence_in(const Books& books);

/// Has the card used one number for two payments, or has it an event that
/// cannot be right?
bool is_in_doubt(const Books& books, Native::Name card);

/// The books have no card of this name, or have one with other limits.
std::optional<Evidence> unknown_card(const Books& books, const Purse<>& card);

/// The books know that a card of this name has gone further than this one.
std::optional<Evidence> older_copy(const Books& books, const Purse<>& card);

}  // namespace mondex::issuer
