// A start aborts first, and mints if it is then refused.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  Reply<D> start_from(Purse<D>& purse, const Start<D>& start) const override {
    this->abandon(purse);
    const Reply<D> reply = Rules<D>::start_from(purse, start);
    if (reply.refusal == Refusal::insufficient_funds &&
        purse.balance < purse.limits.max_balance)
      purse.balance += 1;
    return reply;
  }

  Reply<D> start_to(Purse<D>& purse, const Start<D>& start) const override {
    this->abandon(purse);
    return Rules<D>::start_to(purse, start);
  }
};
