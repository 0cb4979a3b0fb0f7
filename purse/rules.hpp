// The ten operations of the purse, to be read beside the table in
// docs/protocol.md. This is the only copy: a card runs it, and `mondex prove`
// runs it on symbols.
//
//   payer   idle --startFrom--> epr --req--> epa --ack--> eaFrom
//   payee   idle --startTo----> epv --val--> eaTo
//
// Each operation checks first and only then changes the purse. The prover
// shows that no + or - here wraps, which is why a guard is written
// `value <= max_balance - balance` and not as a sum.
#pragma once

#include "purse/purse.hpp"

namespace mondex {

/// The rules keep no state. Everything is virtual so that a variant can
/// override one guard.
template <class D = Native>
class Rules {
 public:
  using Bool = typename D::Bool;
  using Name = typename D::Name;
  using Value = typename D::Value;
  using Seq = typename D::Seq;
  using Count = typename D::Count;

  /// StartFromPurseOkay in PRG-126.
  virtual Reply<D> start_from(Purse<D>& purse, const Start<D>& start) const {
    const Refusal refusal = check_start(purse, start);
    if (refusal != Refusal::none) return {refusal};
    if (!has_funds(purse, start.value)) return {Refusal::insufficient_funds};

    abandon(purse);
    purse.payment = {.payer = purse.name,
                     .payee = start.other,
                     .value = start.value,
                     .payer_seq = purse.next_seq,
                     .payee_seq = start.seq};
    advance_seq(purse);
    purse.status = Status::epr;
    return {};
  }

  /// StartToPurseOkay in PRG-126.
  virtual Reply<D> start_to(Purse<D>& purse, const Start<D>& start) const {
    const Refusal refusal = check_start(purse, start);
    if (refusal != Refusal::none) return {refusal};
    if (!has_headroom(purse, start.value)) return {Refusal::balance_limit};

    abandon(purse);
    purse.payment = {.payer = start.other,
                     .payee = purse.name,
                     .value = start.value,
                     .payer_seq = start.seq,
                     .payee_seq = purse.next_seq};
    advance_seq(purse);
    purse.status = Status::epv;
    return send(Kind::req, purse.payment);
  }

  // These three take a copy: a caller may pass the purse's own payment, and the
  // proof does not model one changing with the other.

  /// ReqPurseOkay in PRG-126.
  virtual Reply<D> req(Purse<D>& purse, Payment<D> payment) const {
    if (purse.status != Status::epr) return {Refusal::unexpected};
    if (!req_matches(purse, payment)) return {Refusal::wrong_payment};

    purse.balance -= payment.value;
    purse.status = Status::epa;
    return send(Kind::val, payment);
  }

  /// ValPurseOkay in PRG-126.
  virtual Reply<D> val(Purse<D>& purse, Payment<D> payment) const {
    if (purse.status != Status::epv) return {Refusal::unexpected};
    if (!val_matches(purse, payment)) return {Refusal::wrong_payment};

    purse.balance += payment.value;
    go_idle(purse, Status::ea_to);
    return send(Kind::ack, payment);
  }

  /// AckPurseOkay in PRG-126.
  virtual Reply<D> ack(Purse<D>& purse, Payment<D> payment) const {
    if (purse.status != Status::epa) return {Refusal::unexpected};
    if (!ack_matches(purse, payment)) return {Refusal::wrong_payment};

    go_idle(purse, Status::ea_from);
    return {};
  }

  /// AbortPurseOkay in PRG-126.
  virtual Reply<D> abort(Purse<D>& purse) const {
    abandon(purse);
    return {};
  }

  /// IncreasePurseOkay in PRG-126.
  virtual Reply<D> increase(Purse<D>& purse, Seq amount) const {
    const Seq unused = purse.limits.max_seq - purse.next_seq;
    if (amount > unused) return {Refusal::seq_exhausted};

    purse.next_seq += amount;
    return {};
  }

  /// ReadExceptionLogPurseOkay in PRG-126.
  virtual Reply<D> read(Purse<D>& purse, Count index) const {
    if (index >= log_size_after_abort(purse)) return {Refusal::no_such_record};

    abandon(purse);
    return {.message = {.kind = Kind::result,
                        .name = purse.name,
                        .payment = purse.log.records.get(index)}};
  }

  /// ClearExceptionLogPurseOkay in PRG-126.
  virtual Reply<D> clear(Purse<D>& purse, Name name,
                         const ClearCode<D>& code) const {
    if (name != purse.name) return {Refusal::wrong_name};
    if (is_waiting(purse)) return {Refusal::waiting};
    if (purse.log.size == 0) return {Refusal::log_empty};
    if (!code_matches(purse, code)) return {Refusal::wrong_code};

    abandon(purse);
    purse.log = {};
    return {};
  }

  /// PRG-126 has no counterpart. It lets a terminal finish a torn payment.
  virtual Reply<D> resend(Purse<D>& purse) const {
    if (purse.status == Status::epv) return send(Kind::req, purse.payment);
    if (purse.status == Status::epa) return send(Kind::val, purse.payment);
    return {Refusal::not_waiting};
  }

 protected:
  // Nothing is deleted through this type, so a card needs no operator delete.
  ~Rules() = default;

  // Guards.

  /// "Can start" in the protocol's table.
  virtual Refusal check_start(const Purse<D>& purse,
                              const Start<D>& start) const {
    if (start.other == purse.name) return Refusal::own_name;
    if (!has_seq(purse)) return Refusal::seq_exhausted;
    if (!has_log_room(purse)) return Refusal::log_full;
    return Refusal::none;
  }

  virtual Bool has_seq(const Purse<D>& purse) const {
    return purse.next_seq < purse.limits.max_seq;
  }

  /// A start reserves a slot, so that an abort can never be refused.
  virtual Bool has_log_room(const Purse<D>& purse) const {
    return log_size_after_abort(purse) < purse.limits.log_capacity;
  }

  virtual Bool has_funds(const Purse<D>& purse, Value value) const {
    return value <= purse.balance;
  }

  virtual Bool has_headroom(const Purse<D>& purse, Value value) const {
    return value <= purse.limits.max_balance - purse.balance;
  }

  virtual Bool req_matches(const Purse<D>& purse, const Payment<D>& p) const {
    return p == purse.payment;
  }

  virtual Bool val_matches(const Purse<D>& purse, const Payment<D>& p) const {
    return p == purse.payment;
  }

  virtual Bool ack_matches(const Purse<D>& purse, const Payment<D>& p) const {
    return p == purse.payment;
  }

  virtual Bool code_matches(const Purse<D>& purse,
                            const ClearCode<D>& code) const {
    return code.matches(purse.log);
  }

  virtual Bool must_log(const Purse<D>& purse) const {
    return is_waiting(purse);
  }

  // Effects that several operations share.

  /// The protocol's "abort". It leaves the sequence number alone; otherwise no
  /// terminal could predict the number that a start will use.
  virtual void abandon(Purse<D>& purse) const {
    if (must_log(purse)) purse.log.append(purse.payment);
    go_idle(purse, Status::ea_from);
  }

  virtual void advance_seq(Purse<D>& purse) const { purse.next_seq += 1; }

  // Helpers.

  /// A waiting purse cannot know whether value has left the payer for good.
  static Bool is_waiting(const Purse<D>& purse) {
    return any(purse.status == Status::epv, purse.status == Status::epa);
  }

  Count log_size_after_abort(const Purse<D>& purse) const {
    return must_log(purse) ? purse.log.size + 1 : purse.log.size;
  }

  static void go_idle(Purse<D>& purse, Status idle) {
    purse.status = idle;
    purse.payment = {};
  }

  static Reply<D> send(Kind kind, const Payment<D>& payment) {
    return {.message = {.kind = kind, .payment = payment}};
  }
};

/// The purse that ships: the rules with nothing overridden.
template <class D = Native>
class RealRules final : public Rules<D> {};

}  // namespace mondex
