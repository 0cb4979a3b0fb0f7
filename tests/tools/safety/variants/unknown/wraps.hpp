// A guard that may wrap, though another then refuses what it lets through.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  typename D::Bool has_headroom(const Purse<D>& purse,
                                typename D::Value value) const override {
    return purse.balance + value <= purse.limits.max_balance &&
           Rules<D>::has_headroom(purse, value);
  }
};
