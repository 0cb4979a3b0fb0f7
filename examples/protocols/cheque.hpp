// One message. The payer debits and signs at once, and the payee remembers each
// cheque that it has taken. Nothing of Mondex is used.
#include "spec/variant.hpp"

using namespace mondex;

inline constexpr Kind kCheque{9};
inline constexpr Kind kReceipt{10};
inline constexpr Refusal kTakenAlready{32};

template <class D>
struct Variant : Rules<D> {
  struct Card : Purse<D> {
    typename D::Seq serial{};
    PaymentSet<D> unconfirmed;
    PaymentSet<D> taken;

    void fields(auto& add) {
      add("serial", serial);
      add("unconfirmed", unconfirmed);
      add("taken", taken);
    }
  };

  struct Order {
    typename D::Name payee{};
    typename D::Value value{};

    void fields(auto& add) {
      add.name("payee", payee);
      add("value", value);
    }
  };

  Reply<D> write(Card& card, Order order) const {
    if (order.payee == card.name) return {Refusal::own_name};
    if (order.value > card.balance) return {Refusal::insufficient_funds};
    if (card.serial >= card.limits.max_seq) return {Refusal::seq_exhausted};

    const Payment<D> p{card.name, order.payee, order.value, card.serial};
    card.serial += 1;
    card.balance -= p.value;
    card.unconfirmed.add(p);
    return this->send(kCheque, p);
  }

  Reply<D> take(Card& card, Payment<D> p) const {
    if (p.payee != card.name) return {Refusal::wrong_payment};
    if (card.taken.contains(p)) return {kTakenAlready};
    if (!this->has_headroom(card, p.value)) return {Refusal::balance_limit};

    card.balance += p.value;
    card.taken.add(p);
    return this->send(kReceipt, p);
  }

  /// The payer keeps a copy until it has the receipt, in case the cheque is
  /// lost.
  Reply<D> copy(Card& card, Payment<D> p) const {
    if (!card.unconfirmed.contains(p)) return {Refusal::no_such_record};
    return this->send(kCheque, p);
  }

  Reply<D> confirm(Card& card, Payment<D> p) const {
    card.unconfirmed.remove(p);
    return {};
  }

  static typename D::Bool one_cheque_per_serial(const WorldView<D>& world,
                                                const Payment<D>& a,
                                                const Payment<D>& b) {
    return implies(all(world.sent(kCheque, a), world.sent(kCheque, b),
                       a.payer == b.payer, a.payer_seq == b.payer_seq),
                   a == b);
  }

  // `write`: A payer debits itself, and sends a cheque.
  // `cheque`: The value itself, made out to one payee.
  // `take`: A payee takes a cheque that is new to it, and sends a receipt.
  // `copy`: A payer sends an unconfirmed cheque again.
  // `confirm`: A payer takes the receipt, and forgets the cheque.
  // `serial`: The number of the card's next cheque.
  // `unconfirmed`: The card's cheques for which it has no receipt.
  // `taken`: Every cheque that the card has taken.
  // `one-cheque-per-serial`: Two cheques of one payer with one number are the
  // same.
  static void describe(Changes<D>& protocol) {
    protocol.from_nothing();
    protocol.add_message(kCheque, "cheque", Party::payer);
    protocol.add_message(kReceipt, "receipt", Party::payee);
    protocol.add_refusal(kTakenAlready, "taken-already",
                         "the card has taken this cheque before");
    protocol.add_operation("write", &Variant::write);
    protocol.add_operation("take", kCheque, &Variant::take);
    protocol.add_operation("copy", &Variant::copy);
    protocol.add_operation("confirm", kReceipt, &Variant::confirm);
    protocol.honest_payment({{Party::payer, "write"},
                             {Party::payee, "take"},
                             {Party::payer, "confirm"}});
    protocol.property("one-cheque-per-serial", one_cheque_per_serial);
  }
};
