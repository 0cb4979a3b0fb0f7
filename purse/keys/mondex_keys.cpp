#include "purse/mondex_keys.h"

#include <new>

#include "purse/card.hpp"
#include "purse/keys/layer.hpp"

namespace mondex::keys {
namespace {

class EmbeddedWithKeys final : Storage, ListStorage, Cryptography {
 public:
  EmbeddedWithKeys(const mondex_keys_host& host, const Credentials& given)
      : host_(host), credentials_(given) {}

  static EmbeddedWithKeys& in(mondex_keyed_card* card) {
    return *std::launder(reinterpret_cast<EmbeddedWithKeys*>(card));
  }

  Sw issue(const mondex_terms& terms) {
    const Certificate own = Certificate::in(credentials_.certificate);
    if (terms.scheme != own.scheme || terms.name != own.name)
      return Sw::bad_field;
    return card_.issue(terms.scheme, terms.name, terms.balance,
                       {terms.max_balance, terms.max_seq, terms.log_capacity});
  }

  Sw power_up() {
    layer_.reset();
    return card_.power_up();
  }

  LongApdu transmit(Bytes command) { return layer_.transmit(command, card_); }

 private:
  bool read(unsigned slot, std::span<std::uint8_t, kSlotSize> bytes) override {
    return host_.read(host_.context, slot, bytes.data()) == 0;
  }

  bool write(unsigned slot,
             std::span<const std::uint8_t, kSlotSize> bytes) override {
    return host_.write(host_.context, slot, bytes.data()) == 0;
  }

  bool read_list(unsigned slot, Slot& bytes) override {
    return host_.read_list(host_.context, slot, bytes.data()) == 0;
  }

  bool write_list(unsigned slot, const Slot& bytes) override {
    return host_.write_list(host_.context, slot, bytes.data()) == 0;
  }

  [[nodiscard]] Tag mac(const Key& key, Bytes message) const override {
    Tag made{};
    host_.mac(host_.context, key.data(), message.data(), message.size(),
              made.data());
    return made;
  }

  [[nodiscard]] bool agree(const Key& secret_key, Bytes public_key,
                           Key& shared) const override {
    return host_.agree(host_.context, secret_key.data(), public_key.data(),
                       shared.data()) == 0;
  }

  [[nodiscard]] bool verify(const Key& public_key, Bytes message,
                            Bytes signature) const override {
    return host_.verify(host_.context, public_key.data(), message.data(),
                        message.size(), signature.data()) == 0;
  }

  mondex_keys_host host_;
  Credentials credentials_;
  Layer layer_{credentials_, *this, *this};
  Card card_{*this, layer_};
};

static_assert(sizeof(EmbeddedWithKeys) <= sizeof(mondex_keyed_card));
static_assert(alignof(EmbeddedWithKeys) <= alignof(mondex_keyed_card));
static_assert(MONDEX_CREDENTIALS_SIZE == sizeof(Credentials));
static_assert(MONDEX_KEY_SIZE == sizeof(Key));
static_assert(MONDEX_SIGNATURE_SIZE == kSignatureSize);
static_assert(MONDEX_LIST_SIZE == kMaxListSize);
static_assert(MONDEX_MAX_KEYED_RESPONSE == kPartSize + 2);

}  // namespace
}  // namespace mondex::keys

using mondex::keys::Credentials;
using mondex::keys::EmbeddedWithKeys;

void mondex_keyed_card_init(mondex_keyed_card* card,
                            const mondex_keys_host* host,
                            const uint8_t* credentials) {
  new (card) EmbeddedWithKeys(
      *host, Credentials::in({credentials, MONDEX_CREDENTIALS_SIZE}));
}

uint16_t mondex_keyed_card_issue(mondex_keyed_card* card,
                                 const mondex_terms* terms) {
  return static_cast<uint16_t>(EmbeddedWithKeys::in(card).issue(*terms));
}

uint16_t mondex_keyed_card_power_up(mondex_keyed_card* card) {
  return static_cast<uint16_t>(EmbeddedWithKeys::in(card).power_up());
}

size_t mondex_keyed_card_transmit(mondex_keyed_card* card,
                                  const uint8_t* command, size_t size,
                                  uint8_t* response) {
  const auto reply = EmbeddedWithKeys::in(card).transmit({command, size});
  for (size_t i = 0; i < reply.size; ++i) response[i] = reply.data[i];
  return reply.size;
}
