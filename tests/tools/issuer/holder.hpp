// A card of either kind of scheme in memory, and whoever has it.
#pragma once

#include <optional>

#include "purse/keys/layer.hpp"
#include "tests/support/cards.hpp"
#include "tests/support/memory_lists.hpp"
#include "tools/issuer/order.hpp"

namespace mondex::test {

using Errand = issuer::Event::Kind;
using spec::Wide;

class Holder {
 public:
  /// What the holder has asked of the issuer, and has not yet had an answer to.
  std::optional<std::pair<Errand, Native::Value>> errand;
  std::string id;  ///< of that errand, if it has one
  bool is_lost = false;
  bool is_stolen = false;
  bool is_opened = false;  ///< A thief has its keys.
  /// The cash that was paid in and the payments that arrived, less the cash
  /// that was paid out and the payments that arrived at other cards.
  Wide due = 0;

  Holder(const card::SchemeKeys& scheme, const Purse<>& purse,
         keys::Date expiry)
      : has_layer_(scheme.are_per_card()),
        credentials_(scheme.credentials(purse.name, expiry)) {
    (void)card_.issue(scheme.id(), purse.name, purse.balance, purse.limits);
  }

  [[nodiscard]] const Purse<>& purse() const { return card_.state().purse; }
  [[nodiscard]] const keys::Credentials& credentials() const {
    return credentials_;
  }

  std::vector<std::uint8_t> transmit(Bytes command) {
    keys::LongApdu reply;
    if (has_layer_) {
      reply = layer_.transmit(command, card_);
    } else {
      reply.put(card_.transmit(command).bytes());
    }
    return {reply.bytes().begin(), reply.bytes().end()};
  }

  /// With its own key, a thief can store any purse in the card.
  void overwrite(const Purse<>& forged) {
    CardState state = card_.state();
    state.purse = forged;
    (void)Store(storage_, own_key_).save(state);
    (void)card_.power_up();
  }

 private:
  bool has_layer_;
  keys::Credentials credentials_;
  card::Key own_key_{credentials_.own_key};
  world::MemoryStorage storage_;
  MemoryLists lists_;
  keys::Layer layer_{credentials_, card::sodium(), lists_};
  Card card_{storage_, has_layer_ ? static_cast<const Mac&>(layer_) : own_key_};
};

}  // namespace mondex::test
