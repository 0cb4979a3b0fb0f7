// The format and the numbers are in Arm's "Addenda to the ABI for the Arm
// Architecture", under "Build attributes".
#include "proofs/firmware/thumb/attributes.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace mondex::firmware::thumb {
namespace {

constexpr std::uint32_t kTagFile = 1;
constexpr std::uint32_t kTagArchitecture = 6;
constexpr std::uint32_t kTagProfile = 7;
constexpr std::uint32_t kTagFpu = 10;
constexpr std::uint32_t kTagCompatibility = 32;
constexpr std::uint32_t kTagDsp = 46;

/// Past its end it reads zeros.
struct Cursor {
  std::span<const std::uint8_t> rest;

  Cursor take(std::size_t count) {
    count = std::min(count, rest.size());
    return {std::exchange(rest, rest.subspan(count)).first(count)};
  }
  std::uint32_t byte() { return rest.empty() ? 0 : take(1).rest[0]; }
  std::uint32_t word() {
    std::uint32_t value = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) value |= byte() << shift;
    return value;
  }
  std::uint32_t uleb128() {
    std::uint32_t value = 0;
    for (unsigned shift = 0, next = 0x80; next >= 0x80; shift += 7) {
      next = byte();
      if (shift < 32) value |= next % 0x80 << shift;
    }
    return value;
  }
  std::string text() {
    std::string value;
    while (const std::uint32_t next = byte()) value += static_cast<char>(next);
    return value;
  }
};

using Tags = std::map<std::uint32_t, std::uint32_t>;

Tags numbers_in(Cursor attributes) {
  Tags tags;
  while (!attributes.rest.empty()) {
    const std::uint32_t tag = attributes.uleb128();
    const bool is_text = tag == 4 || tag == 5 || (tag > 32 && tag % 2 == 1);
    if (!is_text) tags[tag] = attributes.uleb128();
    if (is_text || tag == kTagCompatibility) attributes.text();
  }
  return tags;
}

/// Each size counts the bytes that give it.
Tags tags_of_file(Cursor section) {
  if (section.byte() != 'A') return {};
  while (!section.rest.empty()) {
    Cursor vendor = section.take(section.word() - 4);
    if (vendor.text() == "aeabi" && vendor.byte() == kTagFile)
      return numbers_in(vendor.take(vendor.word() - 5));
  }
  return {};
}

}  // namespace

Features features_in(std::span<const std::uint8_t> attributes) {
  Tags tags = tags_of_file({attributes});
  const Features v7 = kBaseline | kMain;
  const Features fpu = tags[kTagFpu] != 0 ? kFpu : 0;
  switch (tags[kTagArchitecture]) {
    case 10: return tags[kTagProfile] == 'M' ? v7 : 0;
    case 13: return v7 | kDsp | fpu;
    case 16: return kBaseline | kV8;
    case 17:
    case 21: return v7 | kV8 | fpu | (tags[kTagDsp] != 0 ? kDsp : 0);
    default: return 0;
  }
}

}  // namespace mondex::firmware::thumb
