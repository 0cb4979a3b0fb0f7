// Mondex with no issuer. A payee that has logged a payment will never take its
// val, and says so. The payer then takes its money back, and drops its record.
#include "spec/variant.hpp"

using namespace mondex;

inline constexpr Kind kCancel{9};

template <class D>
struct Variant : Rules<D> {
  Reply<D> give_up(Purse<D>& purse, Payment<D> p) const {
    if (p.payee != purse.name) return {Refusal::wrong_payment};
    if (!spec::contains(purse.log, p)) return {Refusal::no_such_record};
    return this->send(kCancel, p);
  }

  Reply<D> cancel(Purse<D>& purse, Payment<D> p) const {
    if (p.payer != purse.name) return {Refusal::wrong_payment};
    if (!spec::contains(purse.log, p)) return {Refusal::no_such_record};
    if (!this->has_headroom(purse, p.value)) return {Refusal::balance_limit};

    // A payment that is under way counts on the room that the purse had.
    this->abandon(purse);
    purse.balance += p.value;
    drop(purse.log, p);
    return {};
  }

  /// The last record takes the place of the one that goes.
  static void drop(Log<D>& log, const Payment<D>& p) {
    const typename D::Count last = log.size - 1;
    log.records.set(spec::place_in(log, p), log.records.get(last));
    log.records.set(last, {});
    log.size = last;
  }

  // `giveUp`: Has a payee that has logged a payment send a cancel for it.
  // `cancel`: The payee's word that it will never take the val. A payer that
  // has logged the payment then takes its money back.
  static void describe(Changes<D>& protocol) {
    for (const char* word : {"read", "clear", "archive", "authorise"}) {
      protocol.remove_operation(word);
    }
    protocol.add_message(kCancel, "cancel", Party::payee);
    protocol.add_operation("giveUp", &Variant::give_up);
    protocol.add_operation("cancel", kCancel, &Variant::cancel);
  }
};
