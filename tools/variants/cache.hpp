// Keeps compiled variants in the user's cache.
#pragma once

#include <optional>
#include <string>

#include "tools/io/file.hpp"

namespace mondex::variants {

/// A hash of the bytes, in hexadecimal.
std::string digest(std::string_view bytes);

/// The library that was kept under this key, if it is there and whole.
std::optional<io::Path> find_cached(const std::string& key);

/// Does nothing if there is no cache that only this user can write.
void keep_cached(const std::string& key, const std::string& library);

}  // namespace mondex::variants
