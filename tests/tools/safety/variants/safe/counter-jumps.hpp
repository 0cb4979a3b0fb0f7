// The counter jumps by an amount that the start chooses.
#include "purse/rules.hpp"
using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  Reply<D> start_from(Purse<D>& purse, const Start<D>& start) const override {
    return jumped(purse, start, Rules<D>::start_from(purse, start));
  }

  Reply<D> start_to(Purse<D>& purse, const Start<D>& start) const override {
    return jumped(purse, start, Rules<D>::start_to(purse, start));
  }

  static Reply<D> jumped(Purse<D>& purse, const Start<D>& start,
                         const Reply<D>& reply) {
    if (reply.refusal == Refusal::none &&
        start.seq <= purse.limits.max_seq - purse.next_seq) {
      purse.next_seq += start.seq;
    }
    return reply;
  }
};
