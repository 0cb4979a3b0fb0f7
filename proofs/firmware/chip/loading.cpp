#include "proofs/firmware/chip/loading.hpp"

#include <fmt/format.h>
#include <algorithm>

namespace mondex::chip {
namespace {

/// A Cortex-M's RAM begins here. Start-up code copies only into RAM.
constexpr std::uint64_t kRam = 0x2000'0000;

bool overlap(std::uint64_t a, std::uint64_t a_size, std::uint64_t b,
             std::uint64_t b_size) {
  return a_size != 0 && b_size != 0 && a < b + b_size && b < a + a_size;
}

bool holds(const Segment& segment, const Placed& section) {
  return section.runs_at >= segment.runs_at &&
         section.offset - segment.offset == section.runs_at - segment.runs_at &&
         section.runs_at + section.size <=
             segment.runs_at + segment.size_in_file;
}

std::string fault_in(const Placed& section,
                     const std::vector<Segment>& segments) {
  const std::uint64_t start = section.runs_at;
  bool is_loaded = false;
  for (const Segment& each : segments) {
    const bool moves = each.loaded_at != each.runs_at;
    const bool is_own = holds(each, section);
    is_loaded |= is_own;
    if (!is_own &&
        overlap(start, section.size, each.runs_at, each.size_in_memory))
      return fmt::format("has a segment and a section that differ at 0x{:X}",
                         start);
    if (is_own && moves && !section.is_data && start < kRam) {
      return fmt::format(
          "has code or constants that belong at 0x{:X} but are loaded at "
          "0x{:X}",
          start, start - each.runs_at + each.loaded_at);
    }
    if (moves &&
        overlap(start, section.size, each.loaded_at, each.size_in_file))
      return fmt::format("loads other bytes over its section at 0x{:X}", start);
  }
  if (is_loaded) return {};
  return fmt::format("has a section at 0x{:X} that no segment loads", start);
}

}  // namespace

std::string fault_in_loading(const std::vector<Placed>& sections,
                             const std::vector<Segment>& segments) {
  for (const Placed& section : sections) {
    std::string fault = fault_in(section, segments);
    if (!fault.empty()) return fault;
  }
  for (auto a = segments.begin(); a != segments.end(); ++a) {
    for (auto b = segments.begin(); b != a; ++b) {
      if (overlap(a->loaded_at, a->size_in_file, b->loaded_at, b->size_in_file))
        return fmt::format("loads two segments at 0x{:X}",
                           std::max(a->loaded_at, b->loaded_at));
    }
  }
  return {};
}

bool is_in_ram(const Placed& section, const std::vector<Segment>& segments) {
  return section.is_data ||
         std::ranges::any_of(segments, [&](const Segment& each) {
           return holds(each, section) && each.loaded_at != each.runs_at;
         });
}

bool is_there_at_reset(const Placed& section,
                       const std::vector<Segment>& segments, std::uint64_t code,
                       const std::function<bool(std::uint64_t)>& is_known) {
  const auto has_copy = [&](const Segment& each) {
    return holds(each, section) && each.loaded_at != each.runs_at &&
           (is_known(each.loaded_at) ||
            is_known(section.runs_at - each.runs_at + each.loaded_at));
  };
  return section.runs_at < kRam || code >= kRam || section.is_data ||
         std::ranges::any_of(segments, has_copy);
}

}  // namespace mondex::chip
