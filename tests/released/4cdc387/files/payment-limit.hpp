// A purse that pays at most 1,000 at a time.
//
//   mondex check --safety --variant payment-limit.hpp    # safe
//
// It does not keep our table, which allows no such refusal, but no money is at
// risk.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  typename D::Bool has_funds(const Purse<D>& purse,
                             typename D::Value value) const override {
    return value <= 1000 && Rules<D>::has_funds(purse, value);
  }
};
