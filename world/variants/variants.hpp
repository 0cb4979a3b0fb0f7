// Purses with one rule changed. Each is a template over the domain, like the
// rules, so that every engine can run it. To add one, write it here and list it
// at the end: docs/variants.md walks through that.
#pragma once

#include "purse/rules.hpp"

namespace mondex::world::variants {

template <class D>
struct PayerForgets final : Rules<D> {
  typename D::Bool must_log(const Purse<D>& purse) const override {
    return purse.status == Status::epv;
  }
};

template <class D>
struct PayeeForgets final : Rules<D> {
  typename D::Bool must_log(const Purse<D>& purse) const override {
    return purse.status == Status::epa;
  }
};

template <class D>
struct LogsTooEarly final : Rules<D> {
  typename D::Bool must_log(const Purse<D>& purse) const override {
    return Rules<D>::must_log(purse) || purse.status == Status::epr;
  }
};

template <class D>
struct StaleVal final : Rules<D> {
  typename D::Bool val_matches(const Purse<D>& purse,
                               const Payment<D>& p) const override {
    Payment<D> expected = purse.payment;
    expected.payee_seq = p.payee_seq;
    return p == expected;
  }
};

template <class D>
struct WrongPayee final : Rules<D> {
  typename D::Bool val_matches(const Purse<D>& purse,
                               const Payment<D>& p) const override {
    Payment<D> expected = purse.payment;
    expected.payee = p.payee;
    return p == expected;
  }
};

template <class D>
struct AnyAck final : Rules<D> {
  typename D::Bool ack_matches(const Purse<D>&,
                               const Payment<D>&) const override {
    return true;
  }
};

template <class D>
struct WrappingSeq final : Rules<D> {
  typename D::Bool has_seq(const Purse<D>&) const override { return true; }
  void advance_seq(Purse<D>& purse) const override {
    const auto next = purse.next_seq;
    purse.next_seq = next == purse.limits.max_seq ? 0 : next + 1;
  }
};

template <class D>
struct SaturatingSeq final : Rules<D> {
  void advance_seq(Purse<D>& purse) const override {
    if (purse.next_seq + 1 != purse.limits.max_seq) purse.next_seq += 1;
  }
};

template <class D>
struct Overdraft final : Rules<D> {
  typename D::Bool has_funds(const Purse<D>&,
                             typename D::Value) const override {
    return true;
  }
};

template <class D>
struct BalanceOverflow final : Rules<D> {
  typename D::Bool has_headroom(const Purse<D>&,
                                typename D::Value) const override {
    return true;
  }
};

template <class D>
struct FullLogDrops final : Rules<D> {
  typename D::Bool has_log_room(const Purse<D>&) const override { return true; }
  typename D::Bool must_log(const Purse<D>& purse) const override {
    return Rules<D>::must_log(purse) &&
           purse.log.size < purse.limits.log_capacity;
  }
};

template <class D>
struct UncheckedClear final : Rules<D> {
  typename D::Bool code_matches(const Purse<D>&,
                                const ClearCode<D>&) const override {
    return true;
  }
};

template <class D>
struct SkippingSeq final : Rules<D> {
  void advance_seq(Purse<D>& purse) const override {
    purse.next_seq += purse.limits.max_seq - purse.next_seq >= 2 ? 2U : 1U;
  }
};

template <class D>
struct EarlyVal final : Rules<D> {
  Reply<D> resend(Purse<D>& purse) const override {
    if (purse.status != Status::epr) return Rules<D>::resend(purse);
    return Rules<D>::send(Kind::val, purse.payment);
  }
};

/// Calls `add(name, what it changes, rules)` for each variant.
template <class D>
void for_each(auto&& add) {
  add("payer-forgets", "abort does not log in epa", PayerForgets<D>{});
  add("payee-forgets", "abort does not log in epv", PayeeForgets<D>{});
  add("logs-too-early", "abort also logs in epr", LogsTooEarly<D>{});
  add("stale-val", "val does not compare the purse's own sequence number",
      StaleVal<D>{});
  add("wrong-payee", "val does not compare the payee's name", WrongPayee<D>{});
  add("any-ack", "ack does not compare the payment", AnyAck<D>{});
  add("wrapping-seq",
      "at max-seq a start goes ahead and the counter wraps to 0",
      WrappingSeq<D>{});
  add("saturating-seq", "a start does not take the counter up to max-seq",
      SaturatingSeq<D>{});
  add("overdraft", "startFrom does not check the balance", Overdraft<D>{});
  add("balance-overflow", "startTo does not check max-balance",
      BalanceOverflow<D>{});
  add("full-log-drops",
      "a start ignores a full log, and abort drops the record",
      FullLogDrops<D>{});
  add("unchecked-clear", "clear does not compare the code",
      UncheckedClear<D>{});
  add("early-val", "resend in epr sends the val, before the debit",
      EarlyVal<D>{});
  add("skipping-seq", "harmless: the counter advances by two where it can",
      SkippingSeq<D>{});
}

}  // namespace mondex::world::variants
