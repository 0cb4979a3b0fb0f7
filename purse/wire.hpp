// What a card and a terminal say to each other. docs/card-format.md gives it
// byte by byte.
#pragma once

#include "purse/instructions.hpp"

namespace mondex {

inline constexpr std::uint8_t kCla = 0x80;
inline constexpr std::array<std::uint8_t, 8> kAid{0xF0, 'M', 'O', 'N',
                                                  'D',  'E', 'X', kWireVersion};

/// A short APDU of any of ISO 7816-4's four cases.
struct ShortApdu {
  static constexpr std::uint8_t kIsoCla = 0x00;
  static constexpr std::uint8_t kSelect = 0xA4;

  std::uint8_t cla = 0;
  std::uint8_t ins = 0;
  std::uint8_t p1 = 0;
  std::uint8_t p2 = 0;
  Bytes data;
  std::uint8_t le = 0;  ///< 0 for any length

  /// Returns false if the lengths do not add up.
  bool parse(Bytes bytes) {
    if (bytes.size() < 4) return false;
    cla = bytes[0];
    ins = bytes[1];
    p1 = bytes[2];
    p2 = bytes[3];
    Bytes rest = bytes.subspan(4);
    if (rest.size() > 1) {
      const std::size_t lc = rest[0];
      if (lc == 0 || lc >= rest.size()) return false;
      data = rest.subspan(1, lc);
      rest = rest.subspan(1 + lc);
    }
    if (!rest.empty()) le = rest[0];
    return rest.size() <= 1;
  }
};

/// Status words, apart from those of the purse's refusals.
enum class Sw : std::uint16_t {
  ok = 0x9000,
  write_failed = 0x6581,
  wrong_length = 0x6700,
  bad_mac = 0x6982,
  bad_field = 0x6A80,
  no_such_application = 0x6A82,
  wrong_parameters = 0x6A86,
  wrong_le = 0x6C00,  ///< plus the length of the reply
  wrong_instruction = 0x6D00,
  wrong_class = 0x6E00,
  stale_permit = 0x9D20,
  read_failed = 0x9D30,
  damaged = 0x9D31,
  newer_storage = 0x9D32,
  already_issued = 0x9D33,
  // Only a card with keys of its own gives these.
  not_met = 0x9D40,
  peer_blocked = 0x9D41,
  peer_expired = 0x9D42,
  no_list = 0x9D43,
  old_list = 0x9D44,
};

/// The status word with which a card reports a refusal, or success for none.
constexpr Sw status_word(Refusal refusal) {
  switch (refusal) {
    case Refusal::none: return Sw::ok;
#define MONDEX_CASE(name, number, word, ...) \
  case Refusal::name: return static_cast<Sw>(word);
      MONDEX_REFUSALS(MONDEX_CASE)
#undef MONDEX_CASE
  }
  // A variant may refuse with a number of its own.
  return static_cast<Sw>(0x9D00 + static_cast<int>(refusal));
}

/// Writes everything about a purse but its log's records.
void put_summary(const Writer& out, std::uint64_t scheme, const Purse<>& purse);

/// Returns false if no purse can have the status or the log's sizes.
bool get_summary(Reader& in, std::uint64_t& scheme, Purse<>& purse);

void put_enquiry(Apdu& out, std::uint64_t scheme, const Purse<>& purse,
                 std::uint8_t mark);

}  // namespace mondex
