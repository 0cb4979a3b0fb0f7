// What harm is, for any protocol and in every engine.
//
// The ledger is the set of open payments. No card can see it, and no protocol
// has to describe it: it follows from what each step does to a balance.
//
//   a step that                            is lawful if               p is then
//   lowers a card's balance by p's value   the card is p's payer,     open
//                                          and p is not open
//   raises a card's balance by p's value   p is open, and the card    closed
//                                          is its payee or its payer
//   has the issuer repay p                 p is open                  closed
//
// Any other change of a balance is unlawful. While all steps are lawful, the
// balances, the open payments and the repayments add up to what was issued.
//
// A view (spec/step.hpp) with a ledger also has:
//
//   open(p)     is the payment open?
//   asked(n)    did a terminal ask this purse to make the payment that it
//   holds?
#pragma once

#include "spec/step.hpp"
#include "spec/table.hpp"

namespace mondex::spec {

/// The issuer repays a payment once, when both its parties' archives hold it.
/// Repaying later would allow no run that this does not.
template <class View, class D = DomainOf<View>>
Bool<D> repaid(const View& world, const Payment<D>& p) {
  return all(world.archived(p.payer, p), world.archived(p.payee, p));
}

/// What the ledger makes of one step.
template <class D = Native>
struct Entry {
  Payment<D> payment{};
  Bool<D> opens = false;
  Bool<D> closes = false;
  Bool<D> lawful = true;
  /// The issuer pays the payment's value out, lawfully or not.
  Bool<D> repays = false;

  // An unlawful step may do no harm. These two do harm that a holder can see.
  Bool<D> misdirects = false;  ///< A third card takes an open payment's value.
  Bool<D> burns =
      false;  ///< A card's balance falls by the value of no payment.

  Bool<D> as_asked = true;  ///< Any debit is one that a terminal has named.
  Bool<D> asked = false;    ///< This is `asked` of the actor afterwards.
};

/// Does the step name the payee and the value of p to its payer? A start does.
/// So does a message, unless the card has made up that payment by itself.
template <class D>
Bool<D> names(const Operation& row, const Purse<D>& before, const Step<D>& step,
              const Payment<D>& p) {
  const Bool<D> pays = p.payer == step.actor;
  if (row.takes == Takes::start)
    return all(pays, step.start.other == p.payee, step.start.value == p.value);
  if (row.takes != Takes::payment || row.by != Performer::purse) return false;
  return all(pays, step.payment == p, before.payment != p);
}

/// Would a debit of p in this step be as asked?
template <class D>
Bool<D> is_asked(const Bool<D>& was_asked, const Operation& row,
                 const Purse<D>& before, const Step<D>& step,
                 const Payment<D>& p) {
  return any(names(row, before, step, p), all(was_asked, p == before.payment));
}

template <class View, class D = DomainOf<View>>
Entry<D> repayment(const View& world, const Step<D>& step) {
  const Payment<D>& p = step.payment;
  const auto has = [&](const Name<D>& n) {
    return any(n == step.actor, world.archived(n, p));
  };
  const Bool<D> repays =
      all(p.value != 0, has(p.payer), has(p.payee), !repaid(world, p));
  const Bool<D> open = world.open(p);
  return {.payment = p,
          .closes = all(repays, open),
          .lawful = implies(repays, open),
          .repays = repays};
}

/// The payment is the first of the step's own that fits. That choice need not
/// be trusted, since the sum holds for any.
template <class View, class D = DomainOf<View>>
Entry<D> change_of_balance(const View& world, const Purse<D>& before,
                           const Step<D>& step, const Effect<D>& effect) {
  Entry<D> entry;
  const Bool<D> changes = effect.purse.balance != before.balance;
  if (is_false(changes)) return entry;
  const Int<D> rise = wide(effect.purse.balance) - wide(before.balance);
  Bool<D> is_own_debit = false;
  Bool<D> takes_open = false;
  for (const Payment<D>& p : {step.payment, effect.sent.payment, before.payment,
                              effect.purse.payment}) {
    const Bool<D> open = world.open(p);
    const Bool<D> debits =
        all(changes, rise + wide(p.value) == 0, p.payer == step.actor);
    const Bool<D> takes = all(changes, rise == wide(p.value), open);
    const Bool<D> found = any(entry.opens, entry.closes);
    entry.payment = choose(found, entry.payment, p);
    entry.opens = any(entry.opens, all(debits, !open));
    entry.closes =
        any(entry.closes,
            all(takes, any(p.payee == step.actor, p.payer == step.actor)));
    is_own_debit = any(is_own_debit, debits);
    takes_open = any(takes_open, takes);
  }
  entry.lawful = any(!changes, entry.opens, entry.closes);
  entry.misdirects = all(takes_open, !entry.closes);
  entry.burns = all(rise < 0, !is_own_debit);
  return entry;
}

/// `before` is the actor. The step must be one that the world lets through.
template <class View, class D = DomainOf<View>>
Entry<D> entry_for(const View& world, const Operation& row,
                   const Purse<D>& before, const Step<D>& step,
                   const Effect<D>& effect) {
  Entry<D> entry = row.op == Op::archive
                       ? repayment(world, step)
                       : change_of_balance(world, before, step, effect);
  const Bool<D> was_asked = world.asked(step.actor);
  entry.as_asked = implies(
      entry.opens, is_asked(was_asked, row, before, step, entry.payment));
  entry.asked = is_asked(was_asked, row, before, step, effect.purse.payment);
  return entry;
}

/// The view `Base` of the world after a step, with the ledger after it too.
template <class Base, class View, class D = DomainOf<View>>
class LedgerAfter : public Base {
 public:
  LedgerAfter(const View& before, const Name<D>& actor, const Effect<D>& effect,
              const Entry<D>& entry)
      : Base(before, actor, effect),
        earlier_(before),
        by_(actor),
        entry_(entry) {}

  [[nodiscard]] Bool<D> open(const Payment<D>& p) const {
    const Bool<D> is_it = p == entry_.payment;
    return any(all(is_it, entry_.opens),
               all(earlier_.open(p), !all(is_it, entry_.closes)));
  }

  [[nodiscard]] Bool<D> asked(const Name<D>& n) const {
    return choose(n == by_, entry_.asked, earlier_.asked(n));
  }

 private:
  const View& earlier_;
  Name<D> by_;
  const Entry<D>& entry_;
};

}  // namespace mondex::spec
