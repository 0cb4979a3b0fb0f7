#include "proofs/firmware/chip/other_writers.hpp"

#include <algorithm>
#include <set>

#include "proofs/firmware/chip/emulator.hpp"

namespace mondex::chip {
namespace {

constexpr std::uint64_t kStepsForEach = 100'000;

/// A function that is given no host never gets this far.
class NoHost final : public Host {
  std::uint32_t read(unsigned /*slot*/,
                     std::span<std::uint8_t> /*bytes*/) override {
    return 1;
  }
  std::uint32_t write(unsigned /*slot*/, Bytes /*bytes*/) override { return 1; }
  [[nodiscard]] Tag tag(Bytes /*message*/) const override { return {}; }
};

/// A file may have lost its local symbols, so any pointer into the code counts.
std::set<Address> functions_pointed_to(const Image& image) {
  std::set<Address> functions;
  for (const Section& each : image.sections()) {
    for (Address i = (4 - each.start % 4) % 4; i < each.bytes.size(); i += 4) {
      const Address word = image.word_at(each.start + i).value_or(0);
      const Section* target = image.section_at(word);
      if (image.processor().convention.points_to_code(word) &&
          target != nullptr && target->has_code)
        functions.insert(word);
    }
  }
  for (const Address each : image.constructors()) functions.erase(each);
  const auto is_inside = [&](Address address) {
    return std::ranges::any_of(image.symbols(), [&](const Symbol& each) {
      return address > (each.value | 1U) && address - each.value < each.size;
    });
  };
  std::erase_if(functions, is_inside);
  return functions;
}

using Globals = std::map<Address, std::vector<std::uint8_t>>;

Globals globals_in(const Emulator& emulator, const Image& image) {
  Globals globals;
  for (const Section& each : image.sections()) {
    if (each.writable)
      globals[each.start] = emulator.peek(
          each.start, static_cast<std::uint32_t>(each.bytes.size()));
  }
  return globals;
}

}  // namespace

// One function may act only once another has run, so all are tried twice.
std::map<Address, std::string> written_by_others(const Image& image) {
  std::map<Address, std::string> written;
  if (std::ranges::none_of(image.sections(), &Section::writable))
    return written;
  NoHost host;
  Emulator emulator(image, host);
  emulator.reset();
  const std::set<Address> functions = functions_pointed_to(image);
  for (int round = 0; round < 2; ++round) {
    for (const Address function : functions) {
      const Globals before = globals_in(emulator, image);
      emulator.try_function(function, kStepsForEach);
      for (const auto& [start, bytes] : globals_in(emulator, image)) {
        for (Address i = 0; i < bytes.size(); ++i) {
          if (bytes[i] != before.at(start)[i])
            written.try_emplace(
                start + i, "the function at " + image.describe(function & ~1U));
        }
      }
    }
  }
  return written;
}

}  // namespace mondex::chip
