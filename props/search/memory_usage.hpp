// How much memory this process has, and how much more it could take.
#pragma once

#include <cstdint>

namespace mondex::props {

/// The memory that this process occupies now.
std::uint64_t resident_bytes();

/// What this process could still take, within its container if it has one.
std::uint64_t free_bytes();

}  // namespace mondex::props
