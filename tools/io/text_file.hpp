// Text files, as people really save them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace mondex::io {

/// Reads UTF-8, or UTF-16 with a byte-order mark, with any line ends. Returns
/// composed UTF-8 with LF, plain spaces and no invisible characters. Throws
/// BadInput.
std::string read_text(const std::filesystem::path& path, std::size_t max_bytes);

/// Throws BadInput.
void write_text(const std::filesystem::path& path, std::string_view text);

/// Throws BadInput now, rather than after a long search, if `write_text` would.
void check_writable(const std::filesystem::path& path);

}  // namespace mondex::io
