// The payee sends an invoice, and the payer answers with the money. The payee
// remembers what it is owed, and the payer keeps only its last payment. So it
// pays nobody else until it hears that the last one has arrived.
#include "spec/variant.hpp"

using namespace mondex;

inline constexpr Kind kInvoice{9};
inline constexpr Kind kMoney{10};
inline constexpr Kind kThanks{11};

enum class Phase : std::uint8_t { free, paying };

template <class D>
struct Variant : Rules<D> {
  struct Card : Purse<D> {
    typename D::template Enum<Phase> phase{};
    Payment<D> last;
    PaymentSet<D> owed;

    void fields(auto& add) {
      add("phase", phase, {"free", "paying"});
      add("last", last);
      add("owed", owed);
    }
  };

  Reply<D> invoice(Card& card, const Start<D>& start) const {
    if (start.other == card.name) return {Refusal::own_name};
    if (!this->has_seq(card)) return {Refusal::seq_exhausted};

    const Payment<D> p{start.other, card.name, start.value, start.seq,
                       card.next_seq};
    card.next_seq += 1;
    card.owed.add(p);
    return this->send(kInvoice, p);
  }

  Reply<D> pay(Card& card, Payment<D> p) const {
    if (card.phase != Phase::free) return {Refusal::waiting};
    if (p.payer != card.name) return {Refusal::wrong_payment};
    if (p.payer_seq != card.next_seq) return {Refusal::wrong_payment};
    if (!this->has_seq(card)) return {Refusal::seq_exhausted};
    if (p.value > card.balance) return {Refusal::insufficient_funds};

    card.next_seq += 1;
    card.balance -= p.value;
    card.phase = Phase::paying;
    card.last = p;
    return this->send(kMoney, p);
  }

  Reply<D> collect(Card& card, Payment<D> p) const {
    if (!card.owed.contains(p)) return {Refusal::wrong_payment};
    if (!this->has_headroom(card, p.value)) return {Refusal::balance_limit};

    card.balance += p.value;
    card.owed.remove(p);
    return this->send(kThanks, p);
  }

  Reply<D> again(Card& card) const {
    if (card.phase != Phase::paying) return {Refusal::not_waiting};
    return this->send(kMoney, card.last);
  }

  Reply<D> release(Card& card, Payment<D> p) const {
    if (p != card.last) return {Refusal::wrong_payment};
    card.phase = Phase::free;
    return {};
  }

  // `invoice`: A payee asks for a payment, and notes that it is owed.
  // `pay`: A payer takes an invoice, debits itself and sends the money.
  // `money`: The value itself.
  // `collect`: A payee takes money that it is owed, and sends thanks.
  // `thanks`: The payee's word that the money has arrived.
  // `again`: A payer sends its last money once more.
  // `release`: A payer takes the thanks, and is free to pay again.
  // `phase`: Whether the card is free, or is paying and waits for thanks.
  // `last`: The card's last payment.
  // `owed`: The card's invoices that have not been paid.
  static void describe(Changes<D>& protocol) {
    protocol.from_nothing();
    protocol.add_message(kInvoice, "invoice", Party::payee);
    protocol.add_message(kMoney, "money", Party::payer);
    protocol.add_message(kThanks, "thanks", Party::payee);
    protocol.add_operation("invoice", &Variant::invoice);
    protocol.add_operation("pay", kInvoice, &Variant::pay);
    protocol.add_operation("collect", kMoney, &Variant::collect);
    protocol.add_operation("again", &Variant::again);
    protocol.add_operation("release", kThanks, &Variant::release);
    protocol.honest_payment({{Party::payee, "invoice"},
                             {Party::payer, "pay"},
                             {Party::payee, "collect"},
                             {Party::payer, "release"}});
  }
};
