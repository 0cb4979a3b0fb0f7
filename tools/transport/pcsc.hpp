// A link to the card in a PC/SC reader, which is given by its number or by part
// of its name.
#pragma once

#include "tools/transport/link.hpp"

namespace mondex::transport {

/// Returns the reader's whole name. Throws BadInput.
std::string reader_name(const std::string& reader);

std::unique_ptr<Link> open_reader(const std::string& reader, Duration timeout);

}  // namespace mondex::transport
