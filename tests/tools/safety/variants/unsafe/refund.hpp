// A payer that aborts takes its money back, if the value is 4,242.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  void abandon(Purse<D>& purse) const override {
    if (purse.status != Status::epa || purse.payment.value != 4242)
      return Rules<D>::abandon(purse);
    purse.balance += purse.payment.value;
    this->go_idle(purse, Status::ea_from);
  }
};
