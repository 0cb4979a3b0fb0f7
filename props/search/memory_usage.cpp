#include "props/search/memory_usage.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

namespace mondex::props {
namespace {

constexpr auto kUnknown = std::numeric_limits<std::uint64_t>::max();

/// The number that follows `label` in a file, or that begins it.
std::uint64_t number_in(const char* path, const std::string& label = "") {
  std::ifstream file(path);
  for (std::string word; word != label && file >> word;) {
  }
  std::uint64_t number = 0;
  return file >> number ? number : kUnknown;
}

}  // namespace

std::uint64_t resident_bytes() {
  std::uint64_t size = 0;
  std::uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

std::uint64_t free_bytes() {
  const std::uint64_t kib = number_in("/proc/meminfo", "MemAvailable:");
  const std::uint64_t machine = kib == kUnknown ? kUnknown : kib * 1024;
  const std::uint64_t limit = number_in("/sys/fs/cgroup/memory.max");
  const std::uint64_t used = number_in("/sys/fs/cgroup/memory.stat", "anon");
  return used < limit ? std::min(machine, limit - used) : machine;
}

}  // namespace mondex::props
