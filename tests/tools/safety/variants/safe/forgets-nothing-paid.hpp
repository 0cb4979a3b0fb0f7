// An abort does not log a payment of 0.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  typename D::Bool must_log(const Purse<D>& purse) const override {
    return purse.payment.value != 0 && Rules<D>::must_log(purse);
  }
};
