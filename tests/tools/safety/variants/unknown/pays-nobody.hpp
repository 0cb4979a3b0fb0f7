// A purse that refuses every req harms nobody, and pays nobody.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  Reply<D> req(Purse<D>& /*purse*/, Payment<D> /*p*/) const override {
    return {Refusal::unexpected};
  }
};
