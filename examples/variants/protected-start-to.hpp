// The protected startTo, which answers the denial of service that the KIV group
// reported. This is our reading of their repair.
//
// Anyone can make up our startTo, so a terminal that holds only the payee can
// fill its log and collect reqs to play to the payer later. Here the payer
// answers startFrom with a protected message, an offer, and the payee starts
// only on that. It does not stop a terminal that has another authentic card.
//
//   payer   --startFrom--> sends offer   ...   --req--> sends val   --ack-->
//   payee        --offer--> sends req    ...   --val--> sends ack
//
//   mondex check --safety --variant protected-start-to.hpp    # safe
#include "spec/variant.hpp"
using namespace mondex;

inline constexpr Kind kOffer{9};

template <class D>
struct Variant : Rules<D> {
  Reply<D> start_from(Purse<D>& purse, const Start<D>& start) const override {
    const Reply<D> reply = Rules<D>::start_from(purse, start);
    if (reply.refusal != Refusal::none) return reply;
    return this->send(kOffer, purse.payment);
  }

  /// The offer must name the payee's next number, so it works only once.
  Reply<D> offer(Purse<D>& purse, Payment<D> p) const {
    if (p.payee != purse.name || p.payee_seq != purse.next_seq) {
      return {Refusal::wrong_payment};
    }
    return Rules<D>::start_to(purse, {p.payer, p.value, p.payer_seq});
  }

  /// No req exists for a payment that its payer has not started.
  static typename D::Bool payer_started(const WorldView<D>& world,
                                        const Payment<D>& p) {
    return implies(world.sent(Kind::req, p),
                   all(world.sent(kOffer, p), world.authentic(p.payer),
                       p.payer_seq < world.purse(p.payer).next_seq));
  }

  // `offer`: The payer's protected answer to a startFrom. A payee that takes it
  // starts the payment, and answers with a req.
  // `payer-started`: If a payment's req was sent, then so was its offer, and
  // its payer is authentic and has passed its number.
  static void describe(Changes<D>& protocol) {
    protocol.add_message(kOffer, "offer", Party::payer);
    protocol.remove_operation("startTo");
    protocol.add_operation("offer", kOffer, &Variant::offer, First::abort);
    protocol.honest_payment({{Party::payer, "startFrom"},
                             {Party::payee, "offer"},
                             {Party::payer, "req"},
                             {Party::payee, "val"},
                             {Party::payer, "ack"}});
    protocol.property("payer-started", payer_started);
  }
};
