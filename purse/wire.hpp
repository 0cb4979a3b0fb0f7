// What a card and a terminal say to each other. docs/card-format.md gives it
// byte by byte.
#pragma once

#include "purse/bytes.hpp"

namespace mondex {

/// Of the APDUs and the protected messages.
inline constexpr std::uint8_t kWireVersion = 1;
inline constexpr std::uint8_t kCla = 0x80;
inline constexpr std::array<std::uint8_t, 8> kAid{0xF0, 'M', 'O', 'N',
                                                  'D',  'E', 'X', kWireVersion};

enum class Ins : std::uint8_t {
  enquire = 0x10,
  start_from = 0x20,
  start_to = 0x22,
  req = 0x24,
  val = 0x26,
  ack = 0x28,
  abort = 0x2A,
  increase = 0x2C,
  resend = 0x2E,
  read = 0x30,
  clear = 0x32,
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
};

/// ISO 7816-4 has words for three refusals. The others are 9Dxx.
constexpr Sw status_word(Refusal refusal) {
  switch (refusal) {
    case Refusal::none: return Sw::ok;
    case Refusal::unexpected: return Sw{0x6985};
    case Refusal::no_such_record: return Sw{0x6A83};
    case Refusal::log_full: return Sw{0x6A84};
    default: return static_cast<Sw>(0x9D00 + static_cast<int>(refusal));
  }
}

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
/// for one purpose is of no use for another. The first four are `Kind`s.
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

inline constexpr std::size_t kSealSize = 2 + sizeof(Tag);
inline constexpr std::size_t kStartSize = 20;
inline constexpr std::size_t kMessageSize = kSealSize + kPaymentSize;
inline constexpr std::size_t kResultSize = kMessageSize + 8;
inline constexpr std::size_t kClearSize = kSealSize + 8 + sizeof(Tag);
inline constexpr std::size_t kPermitSize = kSealSize + 16;

template <std::size_t N>
void begin_sealed(Buffer<N>& out, Purpose purpose,
                  std::uint8_t version = kWireVersion) {
  out.put(version);
  out.put(static_cast<std::uint8_t>(purpose));
}

template <std::size_t N>
void end_sealed(Buffer<N>& out, const Mac& mac) {
  out.put(mac.tag(out.bytes()));
}

/// Do the bytes end with the right tag, and have this purpose?
bool is_sealed(Bytes sealed, Purpose purpose, const Mac& mac);

/// The fields between a sealed message's purpose and its tag.
inline Reader body_of(Bytes sealed) {
  Reader reader(sealed);
  reader.take(2);
  return reader;
}

/// `out` starts empty.
void seal(const Message<>& message, const Mac& mac, Apdu& out);

/// The same for the same set of records, in any order.
Tag clear_code(const Log<>& log, const Mac& mac);

/// An enquiry's answer, and the first part of a storage slot.
inline constexpr std::size_t kSummarySize = 75;

/// Everything but the log's records.
template <std::size_t N>
void put_summary(Buffer<N>& out, std::uint64_t scheme, const Purse<>& purse) {
  out.put(scheme);
  out.put(purse.name);
  out.put(purse.balance);
  out.put(static_cast<std::uint8_t>(purse.status));
  out.put(purse.next_seq);
  out.put(purse.payment);
  out.put(static_cast<std::uint8_t>(purse.log.size));
  out.put(purse.limits.max_balance);
  out.put(purse.limits.max_seq);
  out.put(static_cast<std::uint8_t>(purse.limits.log_capacity));
}

/// False if the status or the log's sizes are none that a purse can have.
bool get_summary(Reader& in, std::uint64_t& scheme, Purse<>& purse);

inline constexpr std::size_t kEnquirySize = kSummarySize + 2;

inline void put_enquiry(Apdu& out, std::uint64_t scheme, const Purse<>& purse,
                        std::uint8_t mark) {
  out.put(kWireVersion);
  put_summary(out, scheme, purse);
  out.put(mark);
}

}  // namespace mondex
