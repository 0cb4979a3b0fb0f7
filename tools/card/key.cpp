#include "tools/card/key.hpp"

#include <sodium.h>

#include <algorithm>
#include <numeric>

#include "world/errors.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::card {
namespace {

class Sodium final : public keys::Cryptography {
 public:
  Sodium() {
    if (sodium_init() < 0)
      throw std::runtime_error("libsodium has no randomness");
  }

  [[nodiscard]] Tag mac(const keys::Key& key, Bytes message) const override {
    return Key(key).tag(message);
  }

  [[nodiscard]] bool agree(const keys::Key& secret_key, Bytes public_key,
                           keys::Key& shared) const override {
    return crypto_box_beforenm(shared.data(), public_key.data(),
                               secret_key.data()) == 0;
  }

  [[nodiscard]] bool verify(const keys::Key& public_key, Bytes message,
                            Bytes signature) const override {
    return crypto_sign_verify_detached(signature.data(), message.data(),
                                       message.size(), public_key.data()) == 0;
  }
};

}  // namespace

const keys::Cryptography& sodium() {
  static const Sodium kReady;
  return kReady;
}

Key Key::random() {
  (void)sodium();
  Secret secret{};
  crypto_auth_hmacsha256_keygen(secret.data());
  return Key(secret);
}

Key Key::for_tests() {
  Secret secret{};
  std::iota(secret.begin(), secret.end(), 0);
  return Key(secret);
}

Tag Key::tag(Bytes message) const {
  std::array<std::uint8_t, crypto_auth_hmacsha256_BYTES> whole{};
  crypto_auth_hmacsha256(whole.data(), message.data(), message.size(),
                         secret_.data());
  Tag cut{};
  std::copy_n(whole.begin(), cut.size(), cut.begin());
  return cut;
}

std::vector<std::uint8_t> from_hex(std::string_view text) {
  std::vector<std::uint8_t> bytes(text.size() / 2 + 1);
  std::size_t size = 0;
  if (sodium_hex2bin(bytes.data(), bytes.size(), text.data(), text.size(),
                     " :\t\r\n", &size, nullptr) != 0 ||
      size == 0) {
    throw world::BadInput(world::quoted(text) +
                          " is not whole bytes in hexadecimal");
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace mondex::card
