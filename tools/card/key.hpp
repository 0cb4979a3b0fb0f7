// A secret key. Simulated cards authenticate their messages and their storage
// with one, using HMAC-SHA-256 cut to 16 bytes.
#pragma once

#include <string_view>
#include <vector>

#include "purse/keys/host.hpp"

namespace mondex::card {

class Key final : public Mac {
 public:
  using Secret = keys::Key;

  explicit Key(const Secret& secret = {}) : secret_(secret) {}
  static Key random();
  /// The test scheme's key is public: the bytes 00 to 1F.
  static Key for_tests();

  [[nodiscard]] Tag tag(Bytes message) const override;
  [[nodiscard]] const Secret& secret() const { return secret_; }

 private:
  Secret secret_;
};

/// libsodium's functions, for the key layer.
const keys::Cryptography& sodium();

/// Reads hexadecimal, with any spaces or colons between bytes. Throws BadInput.
std::vector<std::uint8_t> from_hex(std::string_view text);

}  // namespace mondex::card
