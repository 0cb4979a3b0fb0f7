// A payment takes the counter's new value and not its old one.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  void advance_seq(Purse<D>& purse) const override {
    purse.next_seq += 1;
    if (purse.payment.payer == purse.name) {
      purse.payment.payer_seq = purse.next_seq;
    } else {
      purse.payment.payee_seq = purse.next_seq;
    }
  }
};
