// Gives a card keys of its own, with no change to the card that is proved.
//
//   keys::Layer layer(credentials, my_cryptography, my_list_storage);
//   Card card(my_storage, layer);
//   keys::LongApdu response = layer.transmit(command, card);
//
// The layer is the card's MAC, and chooses the key by the message. A req, a val
// or an ack is under the key that the card has agreed with the payment's other
// party. All else is under the card's own key.
#pragma once

#include "purse/keys/list_store.hpp"

namespace mondex::keys {

class Layer final : public Mac {
 public:
  /// The three must outlive the layer.
  Layer(const Credentials& credentials, const Cryptography& cryptography,
        ListStorage& storage)
      : check_{credentials, cryptography},
        name_(Certificate::in(credentials.certificate).name),
        lists_(storage, check_) {}
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;

  [[nodiscard]] Tag tag(Bytes message) const override;

  /// Call it whenever the card powers up.
  void reset() {
    peer_ = {name_};
    lists_.reset();
  }

  /// Takes any bytes. `card` is anything with the `transmit` of a Card, and
  /// must get no command but through this.
  template <class AnyCard>
  LongApdu transmit(Bytes command, AnyCard& card) {
    return answer(command,
                  {&card, [](void* inner, Bytes passed) -> Apdu {
                     return static_cast<AnyCard*>(inner)->transmit(passed);
                   }});
  }

 private:
  struct Inner {
    void* card;
    Apdu (*transmit)(void*, Bytes);

    Apdu operator()(Bytes command) const { return transmit(card, command); }
  };

  /// Until the card has met another, it is its own peer.
  struct Peer {
    Name name = 0;
    Date expiry = 0;
    Key key{};
  };

  LongApdu answer(Bytes bytes, const Inner& card);
  Sw admit(const ShortApdu& command, const Inner& card);
  Sw check_peer();
  Sw execute(const ShortApdu& command, const Inner& card, LongApdu& reply);
  Sw meet(Bytes certificate);
  Sw prove(const ShortApdu& command, const Inner& card, LongApdu& reply) const;
  Sw give_list(std::size_t index, LongApdu& reply);

  IssuerCheck check_;
  Name name_;
  Peer peer_{name_};
  ListStore lists_;
};

}  // namespace mondex::keys
