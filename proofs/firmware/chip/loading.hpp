// The proof reads sections, at the addresses where they run. A flashing tool
// reads segments, and puts them at the addresses where they are loaded. Both
// must come to the same bytes, or what is proved would not be what runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mondex::chip {

/// A section that has contents.
struct Placed {
  std::uint64_t runs_at = 0;
  std::uint64_t size = 0;
  std::uint64_t offset = 0;  ///< in the file
  bool writable = false;
};

struct Segment {
  std::uint64_t runs_at = 0;
  std::uint64_t loaded_at = 0;
  std::uint64_t offset = 0;
  std::uint64_t size_in_file = 0;
  std::uint64_t size_in_memory = 0;
};

/// Says what is wrong with the file, as in "has a section that...", if anything
/// is.
std::string fault_in_loading(const std::vector<Placed>& sections,
                             const std::vector<Segment>& segments);

}  // namespace mondex::chip
