// The invariants of the concrete world, numbered as in docs/glossary.md.
//
// Each function states its invariants at one point (a name, a payment, a
// message) by calling `check(name, truth)`. The prover picks an arbitrary
// point; the other engines visit every point that a world mentions.
#pragma once

#include "spec/properties/accounting.hpp"

namespace mondex::spec {

template <class D>
Bool<D> in_range(const Purse<D>& purse) {
  const Limits<D>& limits = purse.limits;
  return all(purse.balance <= limits.max_balance,
             purse.next_seq <= limits.max_seq,
             purse.log.size <= limits.log_capacity, limits.log_capacity >= 1,
             limits.log_capacity <= kLogSlots,
             any(idle(purse), waiting(purse), purse.status == Status::epr),
             implies(idle(purse), purse.payment == Payment<D>{}),
             implies(!idle(purse), purse.payment.payer != purse.payment.payee));
}

/// What a purse's status implies about its own fields (16, and 18 to 22).
template <class D>
void local_invariants(const Purse<D>& purse, auto&& check) {
  const Payment<D>& p = purse.payment;
  const auto epr = purse.status == Status::epr;
  const auto epv = purse.status == Status::epv;
  const auto epa = purse.status == Status::epa;

  check("in-range", in_range(purse));
  check("epr-funded",
        implies(epr, all(p.payer == purse.name, p.value <= purse.balance,
                         p.payer_seq < purse.next_seq)));
  check("epv-past", implies(epv, p.payee_seq < purse.next_seq));
  check("epa-past", implies(epa, p.payer_seq < purse.next_seq));
  check("epv-payee", implies(epv, p.payee == purse.name));
  check("epa-payer", implies(epa, p.payer == purse.name));
  check("log-room",
        implies(!idle(purse), purse.log.size < purse.limits.log_capacity));
  check("epv-fits", implies(epv, wide(purse.balance) + wide(p.value) <=
                                     wide(purse.limits.max_balance)));
}

/// What a purse's status implies about the messages sent for its payment (7 to
/// 9, and 15), together with its local invariants.
template <class D>
void purse_invariants(const Purse<D>& purse, const Heard<D>& sent,
                      auto&& check) {
  const auto epr = purse.status == Status::epr;
  const auto epv = purse.status == Status::epv;
  const auto epa = purse.status == Status::epa;

  check("epa-requested", implies(epa, sent.req));
  check("epr-fresh", implies(epr, all(!sent.val, !sent.ack)));
  check("epv-open", implies(epv, all(sent.req, !sent.ack)));
  check("epa-sent", implies(epa, sent.val));
  local_invariants(purse, check);
}

template <class View, class D = DomainOf<View>>
void invariants_of_purse(const View& world, const Name<D>& n, auto&& check) {
  const auto authentic = world.authentic(n);
  const auto& purse = world.purse(n);
  purse_invariants<D>(purse, heard(world, purse.payment),
                      [&](const char* name, const Bool<D>& truth) {
                        check(name, implies(authentic, truth));
                      });
}

/// How far one party's purse has come since a payment's number. Both are false
/// of a stranger.
template <class D>
struct Progress {
  Bool<D> past;     ///< Its counter has passed that number.
  Bool<D> lingers;  ///< It plays this part now, and not with a later number.
};

template <class View, class D = DomainOf<View>>
Progress<D> progress(Party party, const View& world, const Payment<D>& p) {
  const auto authentic = world.authentic(name_of(party, p));
  const auto& purse = world.purse(name_of(party, p));
  const Bool<D> plays = party == Party::payer ? any(purse.status == Status::epr,
                                                    purse.status == Status::epa)
                                              : purse.status == Status::epv;
  const auto& seq = seq_of(party, p);
  return {all(authentic, seq < purse.next_seq),
          all(authentic, plays, seq_of(party, purse.payment) <= seq)};
}

/// All that the invariants may read of a payment. The explorer remembers the
/// facts on which they have held, and relies on each being a truth that only
/// one party's purse, messages or records can make true.
template <class D = Native>
struct PaymentFacts {
  Heard<D> sent;
  Standing<D> in;
  Progress<D> payer;
  Progress<D> payee;
};

template <class View, class D = DomainOf<View>>
PaymentFacts<D> facts_of(const View& world, const Payment<D>& p) {
  return {heard(world, p), standing(AsIntermediate(world), p),
          progress(Party::payer, world, p), progress(Party::payee, world, p)};
}

/// What the messages and records of a payment imply about its two parties (2 to
/// 6, 10 and 11).
template <class D>
void payment_invariants(const PaymentFacts<D>& facts, auto&& check) {
  const auto& [sent, in, payer, payee] = facts;

  check("req-past", implies(sent.req, payee.past));
  check("val-past", implies(sent.val, all(payer.past, payee.past)));
  check("ack-past", implies(sent.ack, all(payer.past, payee.past)));
  check("from-logged",
        implies(in.from_logs, all(sent.req, payer.past, !payer.lingers)));
  check("to-logged",
        implies(in.to_logs, all(sent.req, !sent.ack, !payee.lingers)));
  tracking_invariants(sent, in, check);
}

/// A record is logged before it is reported or archived, and by one of its
/// parties (1, 12 and 17).
template <class View, class D = DomainOf<View>>
void record_invariants(const View& world, const Name<D>& n, const Payment<D>& p,
                       auto&& check) {
  const auto recorded = all(world.authentic(n), in_log(world, n, p));

  check("archive-authentic", implies(world.archived(n, p), world.authentic(n)));
  check("result-logged",
        implies(world.sent(result(n, p)), logged(world, n, p)));
  check("log-own", implies(recorded, any(p.payer == n, p.payee == n)));
}

/// Only a Message or a Clear that was sent can be delivered (14).
void message_invariants(const auto& world, const auto& m, auto&& check) {
  check("visible-sent", implies(world.visible(m), world.sent(m)));
}

/// The issuer lets a purse forget only what it has archived (13).
template <class View, class D = DomainOf<View>>
void clear_invariants(const View& world, const Clear<D>& c, auto&& check) {
  const auto archived = every_record(
      c.code, [&](const Payment<D>& p) { return world.archived(c.name, p); });

  check("clear-archived", implies(world.sent(c), archived));
  message_invariants(world, c, check);
}

}  // namespace mondex::spec
