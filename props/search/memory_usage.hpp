// How much memory this process has, and how much more it could take.
#pragma once

#include <cstdint>
#include <filesystem>

namespace mondex::props {

/// The memory that this process occupies now.
std::uint64_t resident_bytes();

/// What this process could still take, within its control group and those above
/// it, of version 1 or 2. A test may give another `root` for /proc and /sys.
std::uint64_t free_bytes(const std::filesystem::path& root = "/");

}  // namespace mondex::props
