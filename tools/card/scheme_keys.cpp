#include "tools/card/scheme_keys.hpp"

#include <sodium.h>

#include <algorithm>

namespace mondex::card {
namespace {

keys::Key derived(const Key::Secret& secret, const char* context,
                  std::uint64_t number) {
  (void)sodium();
  keys::Key key{};
  crypto_kdf_derive_from_key(key.data(), key.size(), number, context,
                             secret.data());
  return key;
}

struct CardKeyPair {
  keys::Key public_key{};
  keys::Key secret_key{};

  CardKeyPair(const Key::Secret& secret, keys::Name card) {
    crypto_box_seed_keypair(public_key.data(), secret_key.data(),
                            derived(secret, "MNDXmeet", card).data());
  }
};

struct IssuerKeyPair {
  keys::Key public_key{};
  std::array<std::uint8_t, crypto_sign_SECRETKEYBYTES> secret_key{};

  explicit IssuerKeyPair(const Key::Secret& secret) {
    crypto_sign_seed_keypair(public_key.data(), secret_key.data(),
                             derived(secret, "MNDXsign", 0).data());
  }
};

}  // namespace

keys::Key SchemeKeys::own_key(keys::Name card) const {
  return are_per_card() ? derived(secret(), "MNDXcard", card) : secret();
}

keys::Key SchemeKeys::key_between(keys::Name a, keys::Name b) const {
  if (!are_per_card() || a == b) return own_key(a);
  keys::Key shared{};
  if (!sodium().agree(CardKeyPair(secret(), a).secret_key,
                      CardKeyPair(secret(), b).public_key, shared))
    throw std::logic_error("libsodium refuses a key that it has made");
  return shared;
}

CardMac SchemeKeys::of(keys::Name card) const { return {*this, card}; }

keys::Credentials SchemeKeys::credentials(keys::Name card,
                                          keys::Date expiry) const {
  keys::Credentials made{own_key(card)};
  if (!are_per_card()) return made;
  made.secret_key = CardKeyPair(secret(), card).secret_key;
  made.issuer_key = IssuerKeyPair(secret()).public_key;
  std::ranges::copy(certificate(card, expiry), made.certificate.begin());
  return made;
}

Signed SchemeKeys::certificate(keys::Name card, keys::Date expiry) const {
  Buffer<keys::kCertificateSize> message;
  keys::Certificate{id_, card, expiry, CardKeyPair(secret(), card).public_key}
      .put(message);
  return sign(message.bytes());
}

Signed SchemeKeys::block_list(std::uint32_t number, keys::Date date,
                              std::span<const keys::Name> names) const {
  Buffer<keys::kMaxListSize> encoded;
  for (const keys::Name each : names) encoded.put(each);
  Buffer<keys::kMaxListSize> message;
  keys::BlockList{id_, number, date, static_cast<std::uint16_t>(names.size()),
                  encoded.bytes()}
      .put(message);
  return sign(message.bytes());
}

Signed SchemeKeys::sign(Bytes message) const {
  Signed bytes(message.size() + keys::kSignatureSize);
  std::ranges::copy(message, bytes.begin());
  crypto_sign_detached(&bytes.at(message.size()), nullptr, message.data(),
                       message.size(),
                       IssuerKeyPair(secret()).secret_key.data());
  return bytes;
}

Tag CardMac::tag(Bytes message) const {
  const keys::Name other = keys::other_party(message, card_);
  return Key(scheme_.key_between(card_, other)).tag(message);
}

}  // namespace mondex::card
