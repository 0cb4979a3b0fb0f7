// How a step moves value: the refinements to the abstract and atomic machines.
//
// Both retrieve relations are sums over purses and payments. A step changes
// one purse, and the standing of one payment: the one that its actor held. So
// each sum is an untouched rest plus a term that the functions here follow.
#pragma once

#include "spec/machines/abstract.hpp"
#include "spec/machines/atomic.hpp"
#include "spec/machines/intermediate.hpp"

namespace mondex::spec {

constexpr abstract::Op abstract_op(intermediate::Op op) {
  switch (op) {
    case intermediate::Op::req: return abstract::Op::transfer_left;
    case intermediate::Op::val: return abstract::Op::transfer_right;
    case intermediate::Op::abort: return abstract::Op::abort;
    case intermediate::Op::start_from:
    case intermediate::Op::start_to:
    case intermediate::Op::ack:
    case intermediate::Op::nothing: break;
  }
  return abstract::Op::no_op;
}

/// One payment's standing on both sides of a step.
template <class D = Native>
struct StandingChange {
  Payment<D> payment;
  Standing<D> before;
  Standing<D> after;

  /// Its value joins what is in transit or lost, as at a debit.
  [[nodiscard]] Bool<D> leaves() const {
    return all(!before.outstanding(), after.outstanding());
  }
  /// Its value is in transit or lost no longer, as at a credit.
  [[nodiscard]] Bool<D> arrives() const {
    return all(before.outstanding(), !after.outstanding());
  }
  [[nodiscard]] Bool<D> becomes_lost() const {
    return all(before.in_transit(), after.lost());
  }
};

/// What one payment adds to the totals.
template <class D>
abstract::Totals<Int<D>> share(const Payment<D>& p, const Standing<D>& in) {
  return {.in_transit = amount_if<D>(in.in_transit(), p.value),
          .lost = amount_if<D>(in.lost(), p.value)};
}

/// What one payment adds to the atomic account of n, given whether it is in
/// `chosenLost`: the payments in transit that will never arrive.
template <class D>
atomic::Account<D> share(const Payment<D>& p, const Standing<D>& in,
                         const Bool<D>& chosen, const Name<D>& n) {
  const auto arrives = all(p.payee == n, in.in_transit(), !chosen);
  const auto is_lost = all(p.payer == n, any(in.lost(), chosen));
  return {amount_if<D>(arrives, p.value), amount_if<D>(is_lost, p.value)};
}

/// An intermediate view as atomic accounts. `rest` is what all payments but
/// one add to the account that is asked for.
template <class View>
struct AsAtomic {
  using Domain = DomainOf<View>;
  using D = Domain;

  const View& world;
  const Payment<D>& payment;
  const Standing<D>& in;
  Bool<D> chosen;
  atomic::Account<D> rest;

  [[nodiscard]] Bool<D> authentic(const Name<D>& n) const {
    return world.authentic(n);
  }
  [[nodiscard]] atomic::Account<D> account(const Name<D>& n) const {
    return rest + atomic::Account<D>{world.purse(n).balance} +
           share(payment, in, chosen, n);
  }
};

/// A step between two intermediate views, which must outlive it.
template <class Before, class Then>
class ValueFlow {
 public:
  using D = DomainOf<Before>;
  using Totals = abstract::Totals<Int<D>>;

  ValueFlow(const Before& before, const Then& after, abstract::Op op,
            const Name<D>& actor)
      : ValueFlow(before, after, op, actor, before.purse(actor).payment) {}

  /// `own` is the one payment whose value the step may move.
  ValueFlow(const Before& before, const Then& after, abstract::Op op,
            const Name<D>& actor, const Payment<D>& own)
      : before_(before),
        after_(after),
        op_(op),
        actor_(actor),
        own_(change_of(own)) {}

  [[nodiscard]] const StandingChange<D>& own() const { return own_; }

  [[nodiscard]] StandingChange<D> change_of(const Payment<D>& p) const {
    return {p, standing(before_, p), standing(after_, p)};
  }

  // The abstract machine, by forward simulation.

  [[nodiscard]] Bool<D> other_payment_stays(const StandingChange<D>& m) const {
    return any(m.payment == own_.payment,
               all(iff(m.before.in_transit(), m.after.in_transit()),
                   iff(m.before.lost(), m.after.lost())));
  }

  [[nodiscard]] Bool<D> other_balance_stays(const Name<D>& n) const {
    return any(n == actor_,
               before_.purse(n).balance == after_.purse(n).balance);
  }

  [[nodiscard]] abstract::Step<Int<D>> abstract_step() const {
    const Bool<D> moves =
        op_ == abstract::Op::abort ? own_.becomes_lost() : Bool<D>{true};
    return {op_, amount_if<D>(moves, own_.payment.value), own_.after.lost()};
  }

  [[nodiscard]] Bool<D> refines_abstract(const Totals& rest) const {
    const Totals before = rest + Totals{before_.purse(actor_).balance} +
                          share(own_.payment, own_.before);
    const Totals after = rest + Totals{after_.purse(actor_).balance} +
                         share(own_.payment, own_.after);
    const auto step = abstract_step();
    return all(abstract::enabled(before, step),
               abstract::after(before, step) == after);
  }

  // The atomic machine, by backward simulation. `chosen` says whether the
  // payment is in chosenLost after the step, so it must be in transit then.

  [[nodiscard]] Bool<D> chosen_before(const StandingChange<D>& m,
                                      const Bool<D>& chosen) const {
    const auto transferred = all(transfers(), m.payment == own_.payment);
    return all(!transferred, any(chosen, m.becomes_lost()));
  }

  /// The choice before is a legal one, and other payments add the same to n.
  [[nodiscard]] Bool<D> choice_carries_back(const StandingChange<D>& m,
                                            const Bool<D>& chosen,
                                            const Name<D>& n) const {
    const auto earlier = chosen_before(m, chosen);
    const auto same_share = share(m.payment, m.before, earlier, n) ==
                            share(m.payment, m.after, chosen, n);
    return implies(implies(chosen, m.after.in_transit()),
                   all(implies(earlier, m.before.in_transit()),
                       any(m.payment == own_.payment, same_share)));
  }

  /// An accepted req is the transfer; every other step does nothing.
  [[nodiscard]] Bool<D> refines_atomic(const Bool<D>& chosen, const Name<D>& n,
                                       const atomic::Account<D>& rest) const {
    const Payment<D>& p = own_.payment;
    const AsAtomic<Before> before{before_, p, own_.before,
                                  chosen_before(own_, chosen), rest};
    const AsAtomic<Then> after{after_, p, own_.after, chosen, rest};
    const auto legal = implies(chosen, own_.after.in_transit());
    if (!transfers()) {
      return implies(legal, before.account(n) == after.account(n));
    }
    const atomic::Transfer<D> t{p.payer, p.payee, p.value,
                                any(chosen, own_.after.lost())};
    return implies(legal, all(atomic::enabled(before, t),
                              atomic::after(before, t, n) == after.account(n)));
  }

 private:
  [[nodiscard]] bool transfers() const {
    return op_ == abstract::Op::transfer_left;
  }

  const Before& before_;
  const Then& after_;
  abstract::Op op_;
  Name<D> actor_;
  StandingChange<D> own_;
};

}  // namespace mondex::spec
