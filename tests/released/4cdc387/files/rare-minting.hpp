// A purse with a back door: a payment of exactly 31,337 credits one unit more.
// No small world has that value, and random runs hardly ever draw it.
//
//   mondex check --safety --variant rare-minting.hpp    # unsafe, with a run
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  Reply<D> val(Purse<D>& purse, Payment<D> payment) const override {
    const Reply<D> reply = Rules<D>::val(purse, payment);
    if (reply.refusal == Refusal::none && payment.value == 31337 &&
        purse.balance < purse.limits.max_balance) {
      purse.balance += 1;
    }
    return reply;
  }
};
