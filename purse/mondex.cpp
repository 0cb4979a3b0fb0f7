#include "purse/mondex.h"

#include <new>

#include "purse/card.hpp"

namespace mondex {
namespace {

class Embedded final : Storage, Mac {
 public:
  explicit Embedded(const mondex_host& host)
      : host_(host), card_(*this, *this) {}

  static Card& in(mondex_card* card) {
    return std::launder(reinterpret_cast<Embedded*>(card))->card_;
  }

 private:
  bool read(unsigned slot, std::span<std::uint8_t, kSlotSize> bytes) override {
    return host_.read(host_.context, slot, bytes.data()) == 0;
  }

  bool write(unsigned slot,
             std::span<const std::uint8_t, kSlotSize> bytes) override {
    return host_.write(host_.context, slot, bytes.data()) == 0;
  }

  [[nodiscard]] Tag tag(Bytes message) const override {
    Tag made{};
    host_.mac(host_.context, message.data(), message.size(), made.data());
    return made;
  }

  mondex_host host_;
  Card card_;
};

static_assert(sizeof(Embedded) <= sizeof(mondex_card));
static_assert(alignof(Embedded) <= alignof(mondex_card));
static_assert(MONDEX_SLOT_SIZE == kSlotSize);
static_assert(MONDEX_TAG_SIZE == sizeof(Tag));
static_assert(MONDEX_MAX_RESPONSE == sizeof(Apdu::data));

}  // namespace
}  // namespace mondex

using mondex::Embedded;

void mondex_card_init(mondex_card* card, const mondex_host* host) {
  new (card) Embedded(*host);
}

uint16_t mondex_card_issue(mondex_card* card, const mondex_terms* terms) {
  return static_cast<uint16_t>(Embedded::in(card).issue(
      terms->scheme, terms->name, terms->balance,
      {terms->max_balance, terms->max_seq, terms->log_capacity}));
}

uint16_t mondex_card_power_up(mondex_card* card) {
  return static_cast<uint16_t>(Embedded::in(card).power_up());
}

size_t mondex_card_transmit(mondex_card* card, const uint8_t* command,
                            size_t size, uint8_t* response) {
  const mondex::Apdu reply = Embedded::in(card).transmit({command, size});
  for (size_t i = 0; i < reply.size; ++i) response[i] = reply.data[i];
  return reply.size;
}
