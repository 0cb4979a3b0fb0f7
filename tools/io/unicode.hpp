// Turns the bytes of a text file into the one form that the parsers read.
#pragma once

#include <string>

namespace mondex::io {

/// Takes UTF-8, or UTF-16 with a byte-order mark, with any line ends. Returns
/// composed UTF-8 with LF, plain spaces and no invisible characters. Throws
/// BadInput, with `name` and the line, for anything that is not such text.
std::string decode_text(std::string bytes, const std::string& name);

}  // namespace mondex::io
