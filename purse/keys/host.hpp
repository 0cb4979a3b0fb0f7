// What the embedder supplies to the key layer.
#pragma once

#include "purse/keys/formats.hpp"

namespace mondex::keys {

/// Cards that are to work with the simulator's use libsodium's functions.
class Cryptography {
 public:
  /// The first 16 bytes of `crypto_auth_hmacsha256`.
  [[nodiscard]] virtual Tag mac(const Key& key, Bytes message) const = 0;
  /// `crypto_box_beforenm`. Returns false if the public key is of no use.
  [[nodiscard]] virtual bool agree(const Key& secret_key, Bytes public_key,
                                   Key& shared) const = 0;
  /// `crypto_sign_verify_detached`.
  [[nodiscard]] virtual bool verify(const Key& public_key, Bytes message,
                                    Bytes signature) const = 0;

 protected:
  ~Cryptography() = default;
};

/// Two more slots, for the block list. All that `Storage` asks holds of them.
class ListStorage {
 public:
  using Slot = std::array<std::uint8_t, kMaxListSize>;

  virtual bool read_list(unsigned slot, Slot& bytes) = 0;
  virtual bool write_list(unsigned slot, const Slot& bytes) = 0;

 protected:
  ~ListStorage() = default;
};

/// Tells what the card's own issuer has signed from anything else.
struct IssuerCheck {
  const Credentials& credentials;
  const Cryptography& cryptography;

  /// A certificate and a list both begin with their scheme.
  [[nodiscard]] Sw operator()(Bytes bytes, Purpose purpose) const {
    const Bytes message = bytes.first(bytes.size() - kSignatureSize);
    if (Purpose{bytes[1]} != purpose ||
        !cryptography.verify(credentials.issuer_key, message,
                             bytes.last(kSignatureSize)))
      return Sw::bad_mac;
    const bool is_ours =
        bytes[0] == kWireVersion &&
        body_of(bytes).u64() == Certificate::in(credentials.certificate).scheme;
    return is_ours ? Sw::ok : Sw::bad_field;
  }
};

}  // namespace mondex::keys
