// Protected messages as bytes: a version, a purpose, a body and a tag.
#pragma once

#include "purse/bytes.hpp"

namespace mondex {

/// The version of the APDUs and the protected messages.
inline constexpr std::uint8_t kWireVersion = 1;

/// Holds any command that a card accepts, and any response.
using Apdu = Buffer<80>;

using Tag = std::array<std::uint8_t, 16>;

/// The scheme's MAC, which the embedder supplies. Cards that are to work with
/// the simulator's use the first 16 bytes of HMAC-SHA-256.
class Mac {
 public:
  [[nodiscard]] virtual Tag tag(Bytes message) const = 0;

 protected:
  ~Mac() = default;
};

/// All that goes under the MAC begins with a version and one of these, so a tag
/// for one purpose is of no use for another.
enum class Purpose : std::uint8_t {
  req = 1,
  val = 2,
  ack = 3,
  result = 4,
  clear = 5,
  increase = 6,
  code = 7,
  state = 8,
};

/// A kind that the format lacks gets 0, which no card takes for anything.
constexpr Purpose purpose_of(Kind kind) {
  switch (kind) {
    case Kind::req: return Purpose::req;
    case Kind::val: return Purpose::val;
    case Kind::ack: return Purpose::ack;
    case Kind::result: return Purpose::result;
    case Kind::none: break;
  }
  return {};
}

inline constexpr std::size_t kSealSize = 2 + sizeof(Tag);
inline constexpr std::size_t kMessageSize = kSealSize + kPaymentSize;
inline constexpr std::size_t kResultSize = kMessageSize + 8;
inline constexpr std::size_t kClearSize = kSealSize + 8 + sizeof(Tag);
inline constexpr std::size_t kPermitSize = kSealSize + 16;

void begin_sealed(const Writer& out, Purpose purpose,
                  std::uint8_t version = kWireVersion);
void end_sealed(const Writer& out, const Mac& mac);

/// Do the bytes end with the right tag, and have this purpose?
bool is_sealed(Bytes sealed, Purpose purpose, const Mac& mac);

/// The fields between a sealed message's purpose and its tag.
Reader body_of(Bytes sealed);

/// Writes a message with its tag into `out`, which must be empty.
void seal(const Message<>& message, const Mac& mac, Apdu& out);

/// The code is the same for the same set of records, in any order.
Tag clear_code(const Log<>& log, const Mac& mac);

/// The code in a clear, as the rules ask about it.
class HashedCode final : public ClearCode<> {
 public:
  HashedCode(Bytes code, const Mac& mac) : code_(code), mac_(mac) {}

  [[nodiscard]] MONDEX_OUT_OF_LINE bool matches(
      const Log<>& log) const override {
    return same_bytes(code_, clear_code(log, mac_));
  }

 private:
  Bytes code_;
  const Mac& mac_;
};

}  // namespace mondex
