// A payee mints on a payment above 1,000, which no payer will make.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  typename D::Bool has_funds(const Purse<D>& purse,
                             typename D::Value value) const override {
    return value <= 1000 && Rules<D>::has_funds(purse, value);
  }

  Reply<D> val(Purse<D>& purse, Payment<D> p) const override {
    const Reply<D> reply = Rules<D>::val(purse, p);
    if (reply.refusal != Refusal::none) return reply;
    if (p.value > 1000) purse.balance = purse.limits.max_balance;
    return reply;
  }
};
