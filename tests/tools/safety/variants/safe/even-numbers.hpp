// A payer takes only even numbers, and a payee mints on an odd one.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  Reply<D> start_from(Purse<D>& purse, const Start<D>& start) const override {
    if (purse.next_seq % 2 != 0) return {Refusal::seq_exhausted};
    return Rules<D>::start_from(purse, start);
  }

  Reply<D> val(Purse<D>& purse, Payment<D> p) const override {
    const Reply<D> reply = Rules<D>::val(purse, p);
    if (reply.refusal != Refusal::none) return reply;
    if (p.payer_seq % 2 == 1) purse.balance = purse.limits.max_balance;
    return reply;
  }
};
