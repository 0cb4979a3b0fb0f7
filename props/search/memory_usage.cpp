#include "props/search/memory_usage.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>
#include <string>

namespace mondex::props {
namespace {

namespace fs = std::filesystem;

constexpr auto kUnknown = std::numeric_limits<std::uint64_t>::max();

/// The number that follows `label` in a file, or that begins it.
std::uint64_t number_in(const fs::path& path, const std::string& label = "") {
  std::ifstream file(path);
  for (std::string word; word != label && file >> word;) {
  }
  std::uint64_t number = 0;
  return file >> number ? number : kUnknown;
}

/// Where one version of control groups keeps its figures.
struct Version {
  const char* controller;  ///< between commas; version 2 names none
  const char* mount;
  const char* limit;
  const char* used;  ///< It leaves out cached files, which the kernel can drop.
};

constexpr std::array<Version, 2> kVersions{
    {{",,", "sys/fs/cgroup", "memory.max", "anon"},
     {",memory,", "sys/fs/cgroup/memory", "memory.limit_in_bytes",
      "total_rss"}}};

std::uint64_t free_in(const fs::path& group, const Version& version) {
  const std::uint64_t limit = number_in(group / version.limit);
  const std::uint64_t used = number_in(group / "memory.stat", version.used);
  if (limit == kUnknown || used == kUnknown) return limit;
  return limit - std::min(limit, used);
}

/// A container may see only the end of its group's path, mounted as the root.
/// The folders that it lacks set no limit.
std::uint64_t free_along(fs::path group, const fs::path& path,
                         const Version& version) {
  std::uint64_t least = free_in(group, version);
  for (const fs::path& part : path)
    least = std::min(least, free_in(group /= part, version));
  return least;
}

}  // namespace

std::uint64_t resident_bytes() {
  std::uint64_t size = 0;
  std::uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

std::uint64_t free_bytes(const fs::path& root) {
  const std::uint64_t kib = number_in(root / "proc/meminfo", "MemAvailable:");
  std::uint64_t least = kib == kUnknown ? kUnknown : kib * 1024;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    // A line is NUMBER:CONTROLLER,...:/PATH.
    const std::size_t first = line.find(':') + 1;
    const std::size_t last = line.find(":/", first);
    if (last == std::string::npos) continue;
    const std::string controllers =
        ',' + line.substr(first, last - first) + ',';
    for (const Version& version : kVersions) {
      if (controllers.find(version.controller) == std::string::npos) continue;
      least = std::min(least, free_along(root / version.mount,
                                         line.substr(last + 2), version));
    }
  }
  return least;
}

}  // namespace mondex::props
