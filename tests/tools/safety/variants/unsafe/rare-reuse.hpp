// At one value a payee keeps its number, which does harm only steps later.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  Reply<D> start_to(Purse<D>& purse, const Start<D>& start) const override {
    const Reply<D> reply = Rules<D>::start_to(purse, start);
    if (reply.refusal == Refusal::none && start.value == 31337)
      purse.next_seq -= 1;
    return reply;
  }
};
