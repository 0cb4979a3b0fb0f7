// Turns a variant's file into a library that the command can load.
#pragma once

#include <set>
#include <string>

#include "tools/variants/scratch.hpp"

namespace mondex::variants {

inline constexpr std::size_t kMaxFileBytes = 1U << 20U;

/// The library's functions of these names each return a pointer to a Protocol.
inline constexpr const char* kNativeEntry = "mondex_native";
inline constexpr const char* kSymbolicEntry = "mondex_symbolic";

struct Compiled {
  io::Path library;  ///< in the cache or in the folder
  std::set<std::uint64_t> literals;
};

/// Throws BadInput, or Inconclusive if the compiler does not finish.
Compiled compile(const std::string& file, const Scratch& folder);

}  // namespace mondex::variants
