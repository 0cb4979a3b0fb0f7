// The log does not take a record that it has already.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  void abandon(Purse<D>& purse) const override {
    bool known = false;
    for (typename D::Count i = 0; i < purse.log.size && !known; ++i) {
      if (purse.log.records.get(i) == purse.payment) known = true;
    }
    if (this->must_log(purse) && !known) purse.log.append(purse.payment);
    this->go_idle(purse, Status::ea_from);
  }
};
