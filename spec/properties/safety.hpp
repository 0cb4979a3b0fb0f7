// What safety asks besides the ledger and its recoveries: that a purse stays
// within what the models can show, and that a variant's own properties hold.
#pragma once

#include "spec/properties/every_invariant.hpp"
#include "spec/protocol.hpp"

namespace mondex::spec {

/// The log fits in its slots, so that a rule can loop over it.
template <class D>
Bool<D> log_fits(const Purse<D>& purse) {
  return all(purse.log.size <= kLogSlots,
             purse.limits.log_capacity <= kLogSlots);
}

/// Only a message of the table can be delivered in the models, so a purse that
/// sent any other could do harm that they would not see.
/// Only the issuer can repay.
template <class D>
Bool<D> is_known(const Table& table, Performer by, const Message<D>& m) {
  Bool<D> known = is_blank(m);
  for (const MessageKind& row : table.kinds) {
    if (row.kind == kRepayment && by != Performer::issuer) continue;
    known = any(known, all(m.kind == row.kind,
                           any(row.kind == Kind::result, m.name == 0)));
  }
  return known;
}

/// The properties that a variant states of a step. `world` is the one before
/// it.
template <class D>
void for_each_step_property(const Protocol<D>& protocol, const auto& world,
                            const Step<D>& step, const Effect<D>& effect,
                            auto&& check) {
  if (step.op == Op::lose) return;
  for (const auto& property : protocol.properties.of_steps) {
    if (!protocol.claims(property.name)) continue;
    check(property.name.c_str(),
          holds(property, world,
                {&protocol.table, world.purse(step.actor), step, effect}));
  }
}

/// The properties that a variant states of itself, at these points.
template <class D>
void for_each_property(const Protocol<D>& protocol, const auto& world,
                       const Points<D>& at, auto&& check) {
  for (const auto& property : protocol.properties.of_payments) {
    if (!protocol.claims(property.name)) continue;
    for (const Payment<D>& p : at.payments) {
      check(property.name.c_str(), holds(property, world, p));
    }
  }
  for (const auto& property : protocol.properties.of_pairs) {
    if (!protocol.claims(property.name)) continue;
    for (const TwoPayments<D>& two : at.pairs)
      check(property.name.c_str(), holds(property, world, two));
  }
  for (const auto& property : protocol.properties.of_purses) {
    if (!protocol.claims(property.name)) continue;
    for (const Name<D>& n : at.names) {
      const Bool<D> authentic = world.authentic(n);
      if (is_false(authentic)) continue;
      check(property.name.c_str(),
            implies(authentic, holds(property, world, world.purse(n))));
    }
  }
}

}  // namespace mondex::spec
