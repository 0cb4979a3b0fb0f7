#include "proofs/firmware/chip/memory_map.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace mondex::chip {

bool Permissions::allow(Access access, Address start,
                        std::uint32_t size) const {
  const auto inside = [&](Address first, std::uint64_t length) {
    return start >= first && std::uint64_t{start} + size <= first + length;
  };
  const bool reads = access == Access::read;
  if (inside(stack_pointer, kStackTop - stack_pointer) ||
      inside(kCard, MONDEX_CARD_SIZE)) {
    return true;
  }
  if (const Section* section = image.section_at(start)) {
    return (reads || section->writable) &&
           inside(section->start, section->bytes.size());
  }
  switch (call.function) {
    case Function::init: return reads && inside(kArgument, kHostSize);
    case Function::issue: return reads && inside(kArgument, kTermsSize);
    case Function::power_up: return false;
    case Function::transmit: break;
  }
  return inside(call.response(), MONDEX_MAX_RESPONSE) ||
         (reads && inside(call.command(), command_size));
}

std::string Permissions::describe(Access access, Address start,
                                  std::uint32_t size) const {
  return fmt::format(
      "{} {} {} at {}", access == Access::read ? "reads" : "writes", size,
      size == 1 ? "byte" : "bytes", place_of(start, image, call));
}

std::string misaligned_call(const Image& image) {
  return fmt::format(
      "calls the host with a stack that is not aligned to {} bytes",
      image.processor().convention.stack_alignment);
}

std::string place_of(Address address, const Image& image, Call call) {
  constexpr std::int64_t kNear = 0x4000;
  const std::array<std::pair<const char*, Address>, 6> places = {{
      {"context", kContext},
      {"card", kCard},
      {"argument", kArgument},
      {"stack", kStackTop},
      {"command", call.command()},
      {"response", call.response()},
  }};
  for (const auto& [name, start] : places) {
    const std::int64_t offset = std::int64_t{address} - start;
    if (std::abs(offset) < kNear) return fmt::format("{}{:+}", name, offset);
  }
  return image.describe(address);
}

}  // namespace mondex::chip
