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
// A thief with a card's keys can pay without a debit, and nothing can stop
// that. So an unlawful step is excused if it credits p's payee with p's value,
// or repays p, and p's payer is stolen. The sum then grows by that value.
//
// A view (spec/step.hpp) with a ledger also has:
//
//   open(p)     is the payment open?
//   asked(p)    has a terminal named its payee and its value to its payer?
#pragma once

#include "spec/step.hpp"
#include "spec/table.hpp"

namespace mondex::spec {

/// Our issuer repays a payment once, when both its parties' archives hold it.
/// Repaying later would allow no run that this does not.
template <class View, class D = DomainOf<View>>
Bool<D> repaid(const View& world, const Payment<D>& p) {
  return all(has_account(world, p.payer), world.archived(p.payer, p),
             has_account(world, p.payee), world.archived(p.payee, p));
}

/// What a terminal names of a payment: all but its numbers.
template <class D>
Payment<D> request_for(const Payment<D>& p) {
  return {.payer = p.payer, .payee = p.payee, .value = p.value};
}

/// A request that a step makes if `made` holds.
template <class D = Native>
struct Request {
  Bool<D> made = false;
  Payment<D> payment{};
};

/// What the ledger makes of one step.
template <class D = Native>
struct Entry {
  Payment<D> payment{};
  Bool<D> opens = false;
  Bool<D> closes = false;
  Bool<D> lawful = true;
  /// The issuer pays the payment's value out, lawfully or not.
  Bool<D> repays = false;
  /// The payment is debited although it is open, so it is owed twice.
  Bool<D> reopens = false;

  /// A balance falls, and not by the value of a payment of that card's.
  Bool<D> strays = false;

  // An unlawful step may do no harm. These two do harm that a holder can see.

  /// A third card takes the value of an open payment.
  Bool<D> misdirects = false;
  /// The step strays, and the card keeps the money nowhere else.
  Bool<D> burns = false;

  Bool<D> as_asked = true;  ///< Any debit is one that a terminal has named.
  std::vector<Request<D>> requests{};

  /// The step is unlawful, but it only pays in a stolen card's name.
  Bool<D> excused = false;

  [[nodiscard]] Bool<D> is_allowed() const { return any(lawful, excused); }
};

/// The payments that a step takes.
template <class D>
std::vector<Payment<D>> payments_given(const Operation& row,
                                       const Step<D>& step) {
  std::vector<Payment<D>> given;
  if (row.takes == Takes::payment) given.push_back(step.payment);
  for (const FieldRow& field : row.arguments) {
    if (field.type == Type::payment)
      given.push_back(payment_at<D>(step.arguments, field.place));
  }
  return given;
}

/// The payments that a step sends, stores or takes, and those that its card
/// holds after it or before it. Those that it is likeliest to be about come
/// first.
template <class D>
std::vector<Payment<D>> payments_met(const Table& table,
                                     const ModelPurse<D>& before,
                                     const Step<D>& step,
                                     const Effect<D>& effect) {
  std::vector<Payment<D>> met{effect.sent.payment};
  std::vector<Payment<D>> rest = payments_given(table[step.op], step);
  for (const FieldRow& field : table.fields) {
    if (field.type != Type::payment) continue;
    const Payment<D> was = before.payment_in(field);
    const Payment<D> is = effect.purse.payment_in(field);
    met.push_back(choose(is == was, Payment<D>{}, is));
    rest.push_back(was);
  }
  met.insert(met.end(), rest.begin(), rest.end());
  return met;
}

/// What an accepted step asks its card to pay. A payment that the card has
/// already asks nothing, since the card may have made it up.
template <class D>
std::vector<Request<D>> requests_in(const Table& table,
                                    const ModelPurse<D>& before,
                                    const Step<D>& step,
                                    const Bool<D>& accepted) {
  const Operation& row = table[step.op];
  std::vector<Request<D>> made;
  if (row.by != Performer::purse) return made;
  if (row.takes == Takes::start) {
    made.push_back(
        {accepted, {step.actor, step.start.other, step.start.value}});
  }
  for (const Payment<D>& p : payments_given(row, step)) {
    Bool<D> is_new = all(accepted, p.payer == step.actor);
    for (const FieldRow& field : table.fields) {
      if (field.type == Type::payment ||
          (field.type == Type::set && field.keeper == Keeper::card))
        is_new = all(is_new, !before.has(field, p));
    }
    made.push_back({is_new, request_for(p)});
  }
  for (const FieldRow& payee : row.arguments) {
    for (const FieldRow& value : row.arguments) {
      if (payee.type != Type::name || value.type != Type::value) continue;
      made.push_back({accepted,
                      {step.actor, word_at(step.arguments, payee.place),
                       word_at(step.arguments, value.place)}});
    }
  }
  return made;
}

template <class View, class D>
Bool<D> is_asked(const View& before, const Entry<D>& entry,
                 const Payment<D>& p) {
  Bool<D> asked = before.asked(p);
  for (const auto& [made, request] : entry.requests) {
    asked = any(asked, all(made, request == request_for(p)));
  }
  return asked;
}

/// A step of the issuer's changes no balance, but it may repay.
template <class View, class D = DomainOf<View>>
Entry<D> repayment(const View& world, const Step<D>& step,
                   const Effect<D>& effect) {
  const bool by_archive = step.op == Op::archive;
  const Payment<D>& p = by_archive ? step.payment : effect.sent.payment;
  const auto has = [&](const Name<D>& n) {
    return all(has_account(world, n),
               any(n == step.actor, world.archived(n, p)));
  };
  const Bool<D> repays =
      all(p.value != 0, by_archive
                            ? all(has(p.payer), has(p.payee), !repaid(world, p))
                            : effect.sent.kind == kRepayment);
  const Bool<D> open = world.open(p);
  Entry<D> entry{.payment = p,
                 .closes = all(repays, open),
                 .lawful = implies(repays, open),
                 .repays = repays};
  const Bool<D> by_thief = is_stolen(world, p.payer);
  if (!is_false(by_thief)) entry.excused = all(by_thief, !entry.lawful);
  return entry;
}

/// Has the card moved what its balance lost into another field? The ledger does
/// not follow it there. Only a real run can show harm, so only there are the
/// sets searched.
template <class D>
Bool<D> keeps_elsewhere(const Table& table, const ModelPurse<D>& before,
                        const ModelPurse<D>& after) {
  Bool<D> keeps = false;
  for (const FieldRow& field : table.fields) {
    if (field.type == Type::value)
      keeps = any(keeps, after.word_in(field) > before.word_in(field));
    if constexpr (std::is_same_v<D, Native>) {
      for (const Payment<>& p : payments_in(after, field)) {
        keeps |=
            p.value == before.balance - after.balance && !before.has(field, p);
      }
    }
  }
  return keeps;
}

/// Is the payer stolen, of the actor's first payment of this value? Only the
/// first counts, since a card may hold a thief's payment while it takes an
/// honest one of the same value, or the other way round.
template <class View, class D = DomainOf<View>>
Bool<D> is_paid_by_thief(const View& world, const std::vector<Payment<D>>& met,
                         const Name<D>& actor, const Int<D>& rise) {
  Bool<D> by_thief = false;
  for (auto p = met.rbegin(); p != met.rend(); ++p) {
    const Bool<D> stolen = is_stolen(world, p->payer);
    if (is_false(any(stolen, by_thief))) continue;
    const Bool<D> fits =
        all(any(p->payee == actor, p->payer == actor), rise == wide(p->value));
    by_thief = choose(fits, stolen, by_thief);
  }
  return by_thief;
}

/// The payment is the first of the step's own that fits. The sum holds for any
/// choice, and the other claims are about the payment that is chosen.
template <class View, class D = DomainOf<View>>
Entry<D> change_of_balance(const Table& table, const View& world,
                           const ModelPurse<D>& before, const Step<D>& step,
                           const Effect<D>& effect) {
  Entry<D> entry;
  const Bool<D> changes = effect.purse.balance != before.balance;
  if (is_false(changes)) return entry;
  const Int<D> rise = wide(effect.purse.balance) - wide(before.balance);
  Bool<D> found = false;
  Bool<D> takes_open = false;
  const std::vector<Payment<D>> met = payments_met(table, before, step, effect);
  entry.excused = all(changes, is_paid_by_thief(world, met, step.actor, rise));
  for (const Payment<D>& p : met) {
    const Bool<D> open = world.open(p);
    const Bool<D> is_next = all(changes, !entry.excused, !found);
    const Bool<D> debits =
        all(is_next, rise + wide(p.value) == 0, p.payer == step.actor);
    const Bool<D> takes = all(is_next, rise == wide(p.value), open);
    entry.payment = choose(found, entry.payment, p);
    entry.opens = any(entry.opens, all(debits, !open));
    entry.reopens = any(entry.reopens, all(debits, open));
    entry.closes =
        any(entry.closes,
            all(takes, any(p.payee == step.actor, p.payer == step.actor)));
    found = any(entry.opens, entry.reopens, entry.closes);
    takes_open = any(takes_open, takes);
  }
  entry.lawful = any(!changes, entry.opens, entry.closes);
  entry.strays = all(rise < 0, !found);
  entry.misdirects = all(takes_open, !entry.closes);
  if (is_false(entry.strays)) return entry;
  entry.burns =
      all(entry.strays, !keeps_elsewhere(table, before, effect.purse));
  return entry;
}

/// `before` is the actor. The step must be one that the world lets through.
template <class View, class D = DomainOf<View>>
Entry<D> entry_for(const Table& table, const View& world,
                   const ModelPurse<D>& before, const Step<D>& step,
                   const Effect<D>& effect) {
  if (table[step.op].by == Performer::issuer)
    return repayment(world, step, effect);
  Entry<D> entry = change_of_balance(table, world, before, step, effect);
  entry.requests = requests_in(table, before, step, effect.accepted());
  entry.as_asked =
      all(!entry.burns, implies(any(entry.opens, entry.reopens),
                                is_asked(world, entry, entry.payment)));
  return entry;
}

/// The view `Base` of the world after a step, with the ledger after it too.
template <class Base, class View, class D = DomainOf<View>>
class LedgerAfter : public Base {
 public:
  LedgerAfter(const View& before, const Name<D>& actor, const Effect<D>& effect,
              const Entry<D>& entry)
      : Base(before, actor, effect), earlier_(before), entry_(entry) {}

  [[nodiscard]] Bool<D> open(const Payment<D>& p) const {
    const Bool<D> is_it = p == entry_.payment;
    return any(all(is_it, entry_.opens),
               all(earlier_.open(p), !all(is_it, entry_.closes)));
  }

  [[nodiscard]] Bool<D> asked(const Payment<D>& p) const {
    return is_asked(earlier_, entry_, p);
  }

 private:
  const View& earlier_;
  const Entry<D>& entry_;
};

}  // namespace mondex::spec
