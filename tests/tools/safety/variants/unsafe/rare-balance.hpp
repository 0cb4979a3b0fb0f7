// A payer with one balance forgets the payment that it aborts.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  typename D::Bool must_log(const Purse<D>& purse) const override {
    if (purse.status == Status::epa && purse.balance == 987654321) return false;
    return Rules<D>::must_log(purse);
  }
};
