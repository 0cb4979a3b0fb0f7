// The proof reads sections, at the addresses where they run. A flashing tool
// reads segments, and puts them at the addresses where they are loaded. Both
// must come to the same bytes, or what is proved would not be what runs.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace mondex::chip {

/// A section that has contents.
struct Placed {
  std::uint64_t runs_at = 0;
  std::uint64_t size = 0;
  std::uint64_t offset = 0;  ///< in the file
  bool is_data = false;  ///< Every start-up code sets `.data`, wherever it is.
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

/// A linker may mark a section that has both functions and globals as code
/// alone. It is still in RAM if start-up code sets it.
bool is_in_ram(const Placed& section, const std::vector<Segment>& segments);

/// A section in RAM keeps nothing across a reset, unless the code itself runs
/// from RAM, or there is a copy at an address that start-up code can know.
bool is_there_at_reset(const Placed& section,
                       const std::vector<Segment>& segments, std::uint64_t code,
                       const std::function<bool(std::uint64_t)>& is_known);

}  // namespace mondex::chip
