// A payee that can send its ack again. Ours forgets a payment once it is
// credited, so a payer whose ack is lost must log a payment that did arrive.
//
//   mondex check --safety --variant repeated-ack.hpp    # safe
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  /// The payee keeps the payment while it is in eaTo.
  Reply<D> val(Purse<D>& purse, Payment<D> payment) const override {
    const Reply<D> reply = Rules<D>::val(purse, payment);
    if (reply.refusal == Refusal::none) purse.payment = payment;
    return reply;
  }

  Reply<D> resend(Purse<D>& purse) const override {
    if (purse.status != Status::ea_to) return Rules<D>::resend(purse);
    return this->send(Kind::ack, purse.payment);
  }
};
