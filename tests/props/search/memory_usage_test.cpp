#include "props/search/memory_usage.hpp"

#include <unistd.h>

#include <fstream>
#include <map>

#include "tests/support/catch.hpp"

namespace mondex::props {
namespace {

/// What is free on a machine with a megabyte to spare and these files.
std::uint64_t free_with(std::map<std::string, std::string> files) {
  const auto root = std::filesystem::temp_directory_path() /
                    ("mondex-groups-" + std::to_string(getpid()));
  files["proc/meminfo"] = "MemTotal: 9000 kB\nMemAvailable: 1000 kB\n";
  for (const auto& [name, text] : files) {
    create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  const std::uint64_t bytes = free_bytes(root);
  remove_all(root);
  return bytes;
}

TEST_CASE("without a limit, what is free is what the machine has") {
  CHECK(free_with({}) == 1'024'000);
  CHECK(free_with({{"proc/self/cgroup", "0::/job\n"},
                   {"sys/fs/cgroup/job/memory.max", "max\n"},
                   {"sys/fs/cgroup/other/memory.max", "5\n"}}) == 1'024'000);
}

TEST_CASE("the tightest control group of version 2 limits a search") {
  std::map<std::string, std::string> files{
      {"proc/self/cgroup", "0::/queue/job\n"},
      {"sys/fs/cgroup/queue/job/memory.max", "5000\n"},
      {"sys/fs/cgroup/queue/job/memory.stat", "anon 1000\nfile 3000\n"},
      {"sys/fs/cgroup/queue/memory.max", "9000\n"}};
  CHECK(free_with(files) == 4000);
  files["sys/fs/cgroup/queue/memory.stat"] = "anon 8000\n";
  CHECK(free_with(files) == 1000);
}

TEST_CASE("a control group of version 1 limits a search") {
  const std::string groups = "5:cpu,cpuacct:/other\n4:memory:/job\n0::/\n";
  const std::string group =
      GENERATE("sys/fs/cgroup/memory/job/", "sys/fs/cgroup/memory/");
  CHECK(free_with({{"proc/self/cgroup", groups},
                   {"sys/fs/cgroup/memory/other/memory.limit_in_bytes", "5\n"},
                   {group + "memory.limit_in_bytes", "7000\n"},
                   {group + "memory.stat", "rss 1\ntotal_rss 500\n"}}) == 6500);
}

}  // namespace
}  // namespace mondex::props
