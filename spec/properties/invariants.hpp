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
template <class View, class D = DomainOf<View>>
void purse_invariants(const View& world, const Name<D>& n, auto&& check) {
  const auto authentic = world.authentic(n);
  const auto if_authentic = [&](const char* name, const Bool<D>& truth) {
    check(name, implies(authentic, truth));
  };
  const auto& purse = world.purse(n);
  const Heard<D> sent = heard(world, purse.payment);
  const auto epr = purse.status == Status::epr;
  const auto epv = purse.status == Status::epv;
  const auto epa = purse.status == Status::epa;

  if_authentic("epa-requested", implies(epa, sent.req));
  if_authentic("epr-fresh", implies(epr, all(!sent.val, !sent.ack)));
  if_authentic("epv-open", implies(epv, all(sent.req, !sent.ack)));
  if_authentic("epa-sent", implies(epa, sent.val));
  local_invariants(purse, if_authentic);
}

/// How far one party's purse has come since a payment's number.
template <class D>
struct Progress {
  Bool<D> past;      ///< Its counter has passed that number.
  Bool<D> moved_on;  ///< If it plays this part now, it is with a later number.
};

template <class D>
Progress<D> progress(Party party, const Purse<D>& purse, const Payment<D>& p) {
  const Bool<D> plays = party == Party::payer ? any(purse.status == Status::epr,
                                                    purse.status == Status::epa)
                                              : purse.status == Status::epv;
  const auto& seq = seq_of(party, p);
  return {seq < purse.next_seq,
          implies(plays, seq < seq_of(party, purse.payment))};
}

/// What the messages and records of a payment imply about its two parties (2 to
/// 6, 10 and 11).
template <class View, class D = DomainOf<View>>
void payment_invariants(const View& world, const Payment<D>& p, auto&& check) {
  const Progress<D> payer = progress(Party::payer, world.purse(p.payer), p);
  const Progress<D> payee = progress(Party::payee, world.purse(p.payee), p);
  const Heard<D> sent = heard(world, p);
  const Standing<D> in = standing(AsIntermediate(world), p);
  const auto payer_past = all(world.authentic(p.payer), payer.past);
  const auto payee_past = all(world.authentic(p.payee), payee.past);

  check("req-past", implies(sent.req, payee_past));
  check("val-past", implies(sent.val, all(payer_past, payee_past)));
  check("ack-past", implies(sent.ack, all(payer_past, payee_past)));
  check("from-logged",
        implies(in.from_logs, all(sent.req, payer_past, payer.moved_on)));
  check("to-logged",
        implies(in.to_logs, all(sent.req, !sent.ack, payee.moved_on)));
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
