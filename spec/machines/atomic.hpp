// The atomic world of PRG-126, in which a payment is one step. Its view has
// `authentic(n)` and `account(n)`.
#pragma once

#include "spec/step.hpp"

namespace mondex::spec::atomic {

template <class D = Native>
struct Account {
  Int<D> balance{};
  Int<D> lost{};

  friend Account operator+(const Account& a, const Account& b) {
    return {a.balance + b.balance, a.lost + b.lost};
  }
  friend Bool<D> operator==(const Account& a, const Account& b) {
    return all(a.balance == b.balance, a.lost == b.lost);
  }
};

/// TransferOkay, or TransferLost. The only other step does nothing.
template <class D = Native>
struct Transfer {
  Name<D> payer{};
  Name<D> payee{};
  typename D::Value value{};
  Bool<D> lost{};
};

template <class View, class D = DomainOf<View>>
Bool<D> enabled(const View& world, const Transfer<D>& t) {
  return all(world.authentic(t.payer), world.authentic(t.payee),
             t.payer != t.payee,
             wide(t.value) <= world.account(t.payer).balance);
}

/// The account of n after an enabled transfer.
template <class View, class D = DomainOf<View>>
Account<D> after(const View& world, const Transfer<D>& t, const Name<D>& n) {
  const Account<D> before = world.account(n);
  const auto paid = amount_if<D>(n == t.payer, t.value);
  const auto received = amount_if<D>(all(n == t.payee, !t.lost), t.value);
  const auto lost = amount_if<D>(all(n == t.payer, t.lost), t.value);
  return {before.balance - paid + received, before.lost + lost};
}

/// Four of the five security properties, for a transfer and any name n. The
/// fifth, exception logging, is concrete: see postconditions.hpp.
template <class View, class D = DomainOf<View>>
void security(const View& world, const Transfer<D>& t, const Name<D>& n,
              auto&& check) {
  const Account<D> both = world.account(t.payer) + world.account(t.payee);
  const Account<D> then = after(world, t, t.payer) + after(world, t, t.payee);
  const auto unchanged = after(world, t, n) == world.account(n);
  // With no third account changing, the sums move as the two parties do.
  const auto only_parties = any(n == t.payer, n == t.payee, unchanged);

  check("no-value-creation", all(only_parties, then.balance <= both.balance));
  check("all-value-accounted", all(only_parties, then.balance + then.lost ==
                                                     both.balance + both.lost));
  check("authentic-purses", any(world.authentic(n), unchanged));
  check("sufficient-funds", implies(world.account(n).balance >= 0,
                                    after(world, t, n).balance >= 0));
}

}  // namespace mondex::spec::atomic
