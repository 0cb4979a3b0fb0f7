// A payee knows its val by its own number and the value, whoever the payer is.
// No honest card sends another val that has those.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  typename D::Bool val_matches(const Purse<D>& purse,
                               const Payment<D>& p) const override {
    Payment<D> awaited = purse.payment;
    awaited.payer = p.payer;
    return p == awaited;
  }
};
