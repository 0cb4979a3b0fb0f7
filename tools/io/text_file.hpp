// Reads and writes the text files that the user names.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace mondex::io {

/// As the path of a text file, this means standard input or standard output.
inline constexpr std::string_view kStandardStream = "-";

/// Says what messages should call an input file.
std::string input_name(const std::filesystem::path& path);

/// Keeps standard output for `write_text`. Whatever else is printed there from
/// now on goes to standard error.
void reserve_standard_output();

/// The real standard output, whether or not it has been reserved.
std::FILE* real_standard_output();

/// Returns the text in the form that `decode_text` gives. Throws BadInput.
std::string read_text(const std::filesystem::path& path, std::size_t max_bytes);

/// Replaces the file if `check_replaceable` allows. Throws BadInput.
void write_text(const std::filesystem::path& path, std::string_view text);

/// Throws BadInput now, rather than after a long search, if `write_text` would.
void check_writable(const std::filesystem::path& path);

}  // namespace mondex::io
