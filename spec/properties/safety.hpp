// "The money is safe", for any purse whatever.
//
// Nothing here uses our invariants or our table. It is asked of every step,
// accepted or refused, and which abstract operation a step is follows from what
// it did and not from its name.
#pragma once

#include "spec/properties/every_invariant.hpp"
#include "spec/protocol.hpp"
#include "spec/refinement/to_abstract_and_atomic.hpp"

namespace mondex::spec {

/// Value leaves only its payer's purse, and arrives only in its payee's. This
/// and the totals are what a real run must break to be called harmful.
template <class D>
Bool<D> right_purse(const StandingChange<D>& change, const Name<D>& actor) {
  const Payment<D>& p = change.payment;
  return any(p.value == 0, all(implies(change.leaves(), actor == p.payer),
                               implies(change.arrives(), actor == p.payee)));
}

/// The step is the abstract machine's Abort for this payment, or does nothing
/// to it. A step may do that to any number of payments.
template <class D>
Bool<D> stays_or_becomes_lost(const StandingChange<D>& change) {
  const auto& [p, before, after] = change;
  return any(share(p, before) == share(p, after),
             all(change.becomes_lost(), !before.lost(), !after.in_transit()));
}

/// What the rest of the world adds to the sums that a refinement follows, and
/// the arbitrary points at which it is stated.
template <class D>
struct Elsewhere {
  abstract::Totals<Int<D>> totals;
  atomic::Account<D> account;
  Bool<D> chosen_lost;
  Name<D> n;
  Payment<D> p;
};

/// A step between two intermediate views refines the abstract and the atomic
/// machine. If its actor's balance falls, it must be the debit of the payment
/// that the actor then holds. If the balance rises, it must be the credit of
/// the one that the actor held.
template <class D>
void refines_both(const auto& before, const auto& after, const Name<D>& actor,
                  const Elsewhere<D>& rest, auto&& check) {
  const BarePurse<D> was = before.purse(actor);
  const BarePurse<D> is = after.purse(actor);
  // The prover sees at once that most operations leave the balance alone.
  const Bool<D> moves = is.balance != was.balance;
  const Bool<D> debits = all(moves, is.balance < was.balance);
  const Bool<D> credits = all(moves, !debits);
  const Payment<D> own =
      choose(all(debits, !idle(is)), is.payment, was.payment);
  const auto as = [&](abstract::Op op) {
    return ValueFlow(before, after, op, actor, own);
  };
  const auto debit = as(abstract::Op::transfer_left);
  const auto credit = as(abstract::Op::transfer_right);
  const auto neither = as(abstract::Op::abort);
  const StandingChange<D> other = debit.change_of(rest.p);

  check("other-payments-stay",
        any(rest.p == own, stays_or_becomes_lost(other)));
  check("other-balances-stay", debit.other_balance_stays(rest.n));
  check("refines-abstract",
        all(implies(debits, debit.refines_abstract(rest.totals)),
            implies(credits, credit.refines_abstract(rest.totals)),
            any(moves, neither.refines_abstract(rest.totals))));
  // To the atomic machine a debit is the transfer, and all else is nothing.
  const auto atomically = [&](const auto& flow, const Bool<D>& applies) {
    const Bool<D>& chosen = rest.chosen_lost;
    check("choice-carries-back",
          any(!applies, rest.p.value == 0,
              flow.choice_carries_back(other, chosen, rest.n)));
    check("refines-atomic",
          implies(applies, flow.refines_atomic(chosen, rest.n, rest.account)));
  };
  atomically(debit, debits);
  atomically(neither, !debits);
}

/// The log fits in its slots, so that a rule can loop over it.
template <class D>
Bool<D> log_fits(const Purse<D>& purse) {
  return all(purse.log.size <= kLogSlots,
             purse.limits.log_capacity <= kLogSlots);
}

/// Only a message of the table can be delivered in the models, so a purse that
/// sent any other could do harm that they would not see.
template <class D>
Bool<D> is_known(const Table& table, const Message<D>& m) {
  Bool<D> known = is_blank(m);
  for (const MessageKind& row : table.kinds) {
    known = any(known, all(m.kind == row.kind,
                           any(row.kind == Kind::result, m.name == 0)));
  }
  return known;
}

/// The properties that a variant states of itself, at these points.
template <class D>
void for_each_property(const Protocol<D>& protocol, const auto& world,
                       const Points<D>& at, auto&& check) {
  for (const auto& property : protocol.properties.of_payments) {
    for (const Payment<D>& p : at.payments) {
      check(property.name.c_str(), holds(property, world, p));
    }
  }
  for (const auto& property : protocol.properties.of_purses) {
    for (const Name<D>& n : at.names) {
      const Bool<D> authentic = world.authentic(n);
      if (is_false(authentic)) continue;
      check(property.name.c_str(),
            implies(authentic, holds(property, world, world.purse(n))));
    }
  }
}

}  // namespace mondex::spec
