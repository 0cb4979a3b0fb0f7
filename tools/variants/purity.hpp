// The proof assumes that a rule is a function of its arguments, and the same in
// both domains. C++ can do otherwise, and these checks refuse the plain ways.
#pragma once

#include <span>
#include <string>

#include "tools/variants/tokens.hpp"

namespace mondex::variants {

/// Throws BadInput, with the user's line.
void check_source(std::span<const Token> tokens);

/// `symbols` is what `nm -C -f sysv` says of the compiled file. Throws
/// BadInput.
void check_symbols(const std::string& symbols, const std::string& file);

}  // namespace mondex::variants
