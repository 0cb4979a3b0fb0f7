// A cheque that its payee may refuse for good. The issuer then repays it, once.
#include "spec/variant.hpp"

using namespace mondex;

inline constexpr Kind kCheque{9};
inline constexpr Kind kRefused{10};

template <class D>
struct Variant : Rules<D> {
  struct Card : Purse<D> {
    PaymentSet<D> written;
    PaymentSet<D> taken;
    PaymentSet<D> refused;

    void fields(auto& add) {
      add("written", written);
      add("taken", taken);
      add("refused", refused);
    }
  };

  struct Holder : Account<D> {
    PaymentSet<D> repaid;

    void fields(auto& add) { add("repaid", repaid); }
  };

  Reply<D> write(Card& card, const Start<D>& start) const {
    if (start.value > card.balance) return {Refusal::insufficient_funds};
    if (!this->has_seq(card)) return {Refusal::seq_exhausted};
    const Payment<D> p{card.name, start.other, start.value, card.next_seq};
    card.next_seq += 1;
    card.balance -= p.value;
    card.written.add(p);
    return this->send(kCheque, p);
  }

  Reply<D> copy(Card& card, Payment<D> p) const {
    if (!card.written.contains(p)) return {Refusal::no_such_record};
    return this->send(kCheque, p);
  }

  Reply<D> take(Card& card, Payment<D> p) const {
    if (p.payee != card.name) return {Refusal::wrong_payment};
    if (card.taken.contains(p)) return {Refusal::unexpected};
    if (card.refused.contains(p)) return {Refusal::unexpected};
    if (!this->has_headroom(card, p.value)) return {Refusal::balance_limit};
    card.balance += p.value;
    card.taken.add(p);
    return {};
  }

  Reply<D> refuse(Card& card, Payment<D> p) const {
    if (p.payee != card.name) return {Refusal::wrong_payment};
    if (card.taken.contains(p)) return {Refusal::waiting};
    card.refused.add(p);
    return this->send(kRefused, p);
  }

  Reply<D> refund(Holder& holder, Payment<D> p) const {
    if (holder.repaid.contains(p)) return {Refusal::unexpected};
    holder.repaid.add(p);
    return this->send(kRepayment, p);
  }

  static void describe(Changes<D>& protocol) {
    protocol.from_nothing();
    protocol.add_message(kCheque, "cheque", Party::payer);
    protocol.add_message(kRefused, "refused", Party::payee);
    protocol.add_operation("write", &Variant::write);
    protocol.add_operation("copy", &Variant::copy);
    protocol.add_operation("take", kCheque, &Variant::take);
    protocol.add_operation("refuse", kCheque, &Variant::refuse);
    protocol.add_operation("refund", kRefused, &Variant::refund);
    protocol.honest_payment({{Party::payer, "write"}, {Party::payee, "take"}});
  }
};
