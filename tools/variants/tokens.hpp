// Finds the user's own code in the preprocessor's output.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace mondex::variants {

/// A name, a number or one sign. A literal in quotes is only its first quote.
struct Token {
  std::string text;
  std::string file;
  std::size_t line = 0;
};

/// Leaves out system headers, and the files whose paths begin with `ours`.
std::vector<Token> own_tokens(std::string_view preprocessed,
                              std::string_view ours);

/// The whole numbers that are written among the tokens.
std::set<std::uint64_t> literals_in(const std::vector<Token>& tokens);

/// The text without the lines that say which file each part came from.
std::string without_line_markers(std::string_view preprocessed);

}  // namespace mondex::variants
