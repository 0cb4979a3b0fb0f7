// Turns a variant's file into a library that the command can load.
#pragma once

#include <string>

#include "tools/variants/scratch.hpp"

namespace mondex::variants {

inline constexpr std::size_t kMaxFileBytes = 1U << 20U;

/// The library's functions of these names each return a pointer to a Protocol.
inline constexpr const char* kNativeEntry = "mondex_native";
inline constexpr const char* kSymbolicEntry = "mondex_symbolic";

/// Returns the library's path, which is in the cache or in the folder. Throws
/// BadInput, or std::runtime_error if the compiler does not finish.
io::Path compile(const std::string& file, const Scratch& folder);

}  // namespace mondex::variants
