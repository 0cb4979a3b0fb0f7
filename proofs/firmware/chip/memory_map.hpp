// Where the host puts what it gives a card's program, and what the program may
// touch. The emulator and the proof use the same map.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "proofs/firmware/chip/image.hpp"
#include "purse/mondex.h"

namespace mondex::chip {

/// All from here up is the host's. A Cortex-M has no memory of its own there.
inline constexpr Address kHostArea = 0x6000'0000;

// These four stand for code. The first is where a call of the card returns.
inline constexpr Address kReturn = kHostArea;
inline constexpr Address kRead = kHostArea + 4;
inline constexpr Address kWrite = kHostArea + 8;
inline constexpr Address kMac = kHostArea + 12;

/// The card only passes it back, so it points at nothing.
inline constexpr Address kContext = 0x6001'0000;
inline constexpr Address kCard = 0x6002'0008;
/// Holds the `mondex_host` or the `mondex_terms`, during that one call.
inline constexpr Address kArgument = 0x6003'0008;
inline constexpr std::uint32_t kHostSize = 16;
inline constexpr std::uint32_t kTermsSize = 40;
inline constexpr Address kStackTop = 0x6006'0000;
inline constexpr Address kStackBottom = kStackTop - 0x1'0000;
inline constexpr Address kResponseArea = 0x6007'0000;
/// It comes last, so that a command can be as long as memory allows.
inline constexpr Address kCommandArea = 0x6008'0000;
inline constexpr std::uint32_t kMaxCommand = 1U << 30U;

/// The fields of the `mondex_host`.
inline std::array<Address, 4> host_fields(const Image& image) {
  const Address mark = image.processor().convention.code_mark;
  return {kContext, kRead + mark, kWrite + mark, kMac + mark};
}

/// The C API asks no alignment of the two buffers, and lets them be one.
enum class Buffers : std::uint8_t { apart_and_odd, one_and_aligned };

enum class Access : std::uint8_t { read, write };

/// One call of the C API.
struct Call {
  Function function = Function::transmit;
  Buffers buffers = Buffers::apart_and_odd;

  [[nodiscard]] bool has_one_buffer() const {
    return buffers == Buffers::one_and_aligned;
  }
  [[nodiscard]] Address command() const {
    return kCommandArea + (has_one_buffer() ? 8 : 3);
  }
  [[nodiscard]] Address response() const {
    return has_one_buffer() ? command() : kResponseArea + 1;
  }
};

/// What the program may touch at one moment of a call.
struct Permissions {
  const Image& image;
  Call call;
  Address stack_pointer = kStackTop;
  std::uint32_t command_size = 0;

  [[nodiscard]] bool allow(Access access, Address start,
                           std::uint32_t size) const;

  /// "reads 4 bytes at response+80", for an access that is not allowed.
  [[nodiscard]] std::string describe(Access access, Address start,
                                     std::uint32_t size) const;
};

/// What a card does wrong if its stack is not as a call needs it.
std::string misaligned_call(const Image& image);

/// "card+12", "response+80", or what the image calls the address.
std::string place_of(Address address, const Image& image, Call call = {});

}  // namespace mondex::chip
