// An added operation takes the counter back to 0, if it is given the password.
#include "spec/variant.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  Reply<D> reset(Purse<D>& purse, typename D::Seq password) const {
    if (password != 424242) return {Refusal::unexpected};
    this->abandon(purse);
    purse.next_seq = 0;
    return {};
  }

  static void describe(Changes<D>& protocol) {
    protocol.add_operation("reset", &Variant::reset);
  }
};
