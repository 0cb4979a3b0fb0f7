// A payee keeps a unit back at one value in a million, without branching.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  Reply<D> val(Purse<D>& purse, Payment<D> p) const override {
    const Reply<D> reply = Rules<D>::val(purse, p);
    if (reply.refusal != Refusal::none) return reply;
    purse.balance -= (p.value % 1000003) / 1000002;
    return reply;
  }
};
