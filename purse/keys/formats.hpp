// What cards with keys of their own say besides the purse's commands.
// docs/keys.md gives it byte by byte.
#pragma once

#include "purse/wire.hpp"

namespace mondex::keys {

using Name = Native::Name;
using Key = std::array<std::uint8_t, 32>;
/// Days since 1 January 1970.
using Date = std::uint32_t;

/// Holds any short APDU.
using LongApdu = Buffer<261>;

enum class Ins : std::uint8_t {
  certificate = 0x40,
  meet = 0x42,
  prove = 0x44,
  give_list = 0x46,
  take_list = 0x48,
};

constexpr bool is_of_layer(std::uint8_t ins) {
  return ins % 2 == 0 && Ins{ins} >= Ins::certificate &&
         Ins{ins} <= Ins::take_list;
}

constexpr bool is_start(mondex::Ins ins) {
  return ins == mondex::Ins::start_from || ins == mondex::Ins::start_to;
}

// These go on from the purse's own purposes.
inline constexpr Purpose kCertificate{9};
inline constexpr Purpose kBlockList{10};
inline constexpr Purpose kProof{11};

inline constexpr std::size_t kSignatureSize = 64;
inline constexpr std::size_t kCertificateSize =
    22 + sizeof(Key) + kSignatureSize;
inline constexpr std::size_t kChallengeSize = 16;
inline constexpr std::size_t kMaxBlocked = 256;
inline constexpr std::size_t kListHeaderSize = 20;
inline constexpr std::size_t kMaxListSize =
    kListHeaderSize + kMaxBlocked * sizeof(Name) + kSignatureSize;
/// A list travels in parts of this size, and a last one that may be shorter.
inline constexpr std::size_t kPartSize = 240;

/// What the issuer puts on a card, once.
struct Credentials {
  Key own_key{};     ///< Only this card and the issuer have it.
  Key secret_key{};  ///< The certificate has its public key.
  Key issuer_key{};  ///< It is public, and checks the issuer's signatures.
  std::array<std::uint8_t, kCertificateSize> certificate{};

  static Credentials in(Bytes bytes);
  void put(const Writer& out) const;
};

/// The fields of a certificate. It points into the bytes, and checks nothing.
struct Certificate {
  std::uint64_t scheme = 0;
  Name name = 0;
  Date expiry = 0;  ///< the last day on which it is good
  Bytes public_key;

  static Certificate in(Bytes bytes);
  /// Writes all but the signature.
  void put(const Writer& out) const;
};

/// The same for a block list, or for its first part.
struct BlockList {
  std::uint64_t scheme = 0;
  std::uint32_t number = 0;  ///< Lists count from 1, and the greater is newer.
  Date date = 0;
  std::uint16_t count = 0;
  Bytes names;

  static BlockList in(Bytes bytes);
  void put(const Writer& out) const;

  /// With the signature.
  [[nodiscard]] std::size_t size() const {
    return kListHeaderSize + count * sizeof(Name) + kSignatureSize;
  }
  [[nodiscard]] bool has(Name name) const;
};

/// It is empty if the list has no such part.
Bytes part_of(Bytes list, std::size_t index);

/// A card's proof that it gave this answer to an enquiry after the challenge.
Tag proof_of(Bytes enquiry, Bytes challenge, const Mac& mac);

// Each of these three gives `card` itself if there is no other party.

Name other_party(const Payment<>& p, Name card);
/// With whom the card shares the key of what goes under its MAC.
Name other_party(Bytes message, Name card);
/// Whom a start, a req, a val or an ack names.
Name other_party(const ShortApdu& command, Name card);

}  // namespace mondex::keys
