// The days of certificates and block lists, which are those of UTC.
#pragma once

#include <string>

#include "purse/keys/formats.hpp"

namespace mondex::card {

/// Reads YYYY-MM-DD. Throws BadInput.
keys::Date date_in(const std::string& text);
std::string date_text(keys::Date date);

/// By the clock, unless MONDEX_TODAY gives a date.
keys::Date today();

}  // namespace mondex::card
