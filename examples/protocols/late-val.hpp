// Mondex with no issuer. Two cards finish a torn payment from their logs: the
// payer sends its val again, and the payee takes it and drops its record.
#include "spec/variant.hpp"

using namespace mondex;

template <class D>
struct Variant : Rules<D> {
  Reply<D> again(Purse<D>& purse, Payment<D> p) const {
    if (p.payer != purse.name) return {Refusal::wrong_payment};
    if (!spec::contains(purse.log, p)) return {Refusal::no_such_record};
    return this->send(Kind::val, p);
  }

  Reply<D> late_val(Purse<D>& purse, Payment<D> p) const {
    if (p.payee != purse.name) return {Refusal::wrong_payment};
    if (!spec::contains(purse.log, p)) return {Refusal::no_such_record};
    if (!this->has_headroom(purse, p.value)) return {Refusal::balance_limit};

    // A payment that is under way counts on the room that the purse had.
    this->abandon(purse);
    purse.balance += p.value;
    drop(purse.log, p);
    return this->send(Kind::ack, p);
  }

  /// The last record takes the place of the one that goes.
  static void drop(Log<D>& log, const Payment<D>& p) {
    const typename D::Count last = log.size - 1;
    log.records.set(spec::place_in(log, p), log.records.get(last));
    log.records.set(last, {});
    log.size = last;
  }

  // `again`: Has a payer send the val of a payment in its log once more.
  // `lateVal`: A payee takes the val of a payment in its log, and drops the
  // record.
  static void describe(Changes<D>& protocol) {
    for (const char* word : {"read", "clear", "archive", "authorise"}) {
      protocol.remove_operation(word);
    }
    protocol.add_operation("again", &Variant::again);
    protocol.add_operation("lateVal", Kind::val, &Variant::late_val);
  }
};
