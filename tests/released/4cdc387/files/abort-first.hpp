// The start of PRG-126: a purse aborts first, and only then looks at the
// request. So a start that is refused still ends the payment under way.
//
//   mondex check --safety --variant abort-first.hpp    # safe
//
// Our table says that a refusal changes nothing, so this purse does not keep
// it. The abort logs what it must, so all value stays accounted for.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  Reply<D> start_from(Purse<D>& purse, const Start<D>& start) const override {
    this->abandon(purse);
    return Rules<D>::start_from(purse, start);
  }

  Reply<D> start_to(Purse<D>& purse, const Start<D>& start) const override {
    this->abandon(purse);
    return Rules<D>::start_to(purse, start);
  }
};
