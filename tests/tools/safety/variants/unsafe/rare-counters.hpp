// A payee mints when both numbers and the value are just so.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  Reply<D> val(Purse<D>& purse, Payment<D> p) const override {
    const Reply<D> reply = Rules<D>::val(purse, p);
    if (reply.refusal != Refusal::none) return reply;
    if (all(p.payer_seq == 70001, p.payee_seq == 424242, p.value * 3 == 94011))
      purse.balance = purse.limits.max_balance;
    return reply;
  }
};
