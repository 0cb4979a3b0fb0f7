// "The purse does what it was asked."
//
// The invariants and refinements also hold of a purse that pays its whole
// balance to whomever it likes, and of one that refuses everything. These
// properties rule such purses out. They state what the caller may rely on, in
// exact numbers; balances and statuses are left to the refinement.
#pragma once

#include "spec/step.hpp"

namespace mondex::spec {

template <class D>
Int<D> records_after_abort(const Purse<D>& purse) {
  return wide(purse.log.size) + choose(waiting(purse), Int<D>{1}, Int<D>{0});
}

template <class D>
void start_needs(const Purse<D>& purse, const Step<D>& step, auto&& need) {
  const Limits<D>& limits = purse.limits;
  const Start<D>& start = step.start;
  need(Refusal::own_name, start.other != purse.name);
  need(Refusal::seq_exhausted, purse.next_seq < limits.max_seq);
  need(Refusal::log_full,
       records_after_abort(purse) < wide(limits.log_capacity));
  if (step.op == Op::start_from) {
    need(Refusal::insufficient_funds, start.value <= purse.balance);
  } else {
    need(Refusal::balance_limit,
         wide(purse.balance) + wide(start.value) <= wide(limits.max_balance));
  }
}

/// The table's "Needs" column: `need(reason, condition)` for each condition,
/// with the refusal that may name its absence.
template <class D>
void needs(const Purse<D>& purse, const Step<D>& step, auto&& need) {
  const auto expects = [&](Status status) {
    need(Refusal::unexpected, purse.status == status);
    need(Refusal::wrong_payment, step.payment == purse.payment);
  };
  switch (step.op) {
    case Op::start_from:
    case Op::start_to: return start_needs(purse, step, need);
    case Op::req: return expects(Status::epr);
    case Op::val: return expects(Status::epv);
    case Op::ack: return expects(Status::epa);
    case Op::increase:
      return need(Refusal::seq_exhausted,
                  wide(purse.next_seq) + wide(step.number) <=
                      wide(purse.limits.max_seq));
    case Op::read:
      return need(Refusal::no_such_record,
                  wide(step.number) < records_after_abort(purse));
    case Op::clear:
      need(Refusal::wrong_name, step.clear.name == purse.name);
      need(Refusal::waiting, !waiting(purse));
      need(Refusal::log_empty, purse.log.size != 0);
      return need(Refusal::wrong_code, same_set(step.clear.code, purse.log));
    case Op::resend: return need(Refusal::not_waiting, waiting(purse));
    default: return;
  }
}

/// The payment that a start asks the purse to hold.
template <class D>
Payment<D> payment_asked(const Purse<D>& purse, const Step<D>& step) {
  const auto& [other, value, seq] = step.start;
  if (step.op == Op::start_from) {
    return {purse.name, other, value, purse.next_seq, seq};
  }
  return {other, purse.name, value, seq, purse.next_seq};
}

/// The table's "Sends" column.
template <class D>
Message<D> message_asked(const Purse<D>& before, const Step<D>& step,
                         const Purse<D>& after) {
  switch (step.op) {
    case Op::start_to: return req(payment_asked(before, step));
    case Op::req: return val(step.payment);
    case Op::val: return ack(step.payment);
    case Op::read:
      return result(before.name, after.log.records.get(step.number));
    case Op::resend:
      return choose(before.status == Status::epv, req(before.payment),
                    val(before.payment));
    default: return {};
  }
}

/// The fifth security property: an abort logs the payment exactly when the
/// purse is waiting. Only a clear removes records.
template <class D>
Bool<D> exception_logging(const Purse<D>& before, Op op, const Log<D>& log) {
  if (op == Op::clear) return log.size == 0;
  if (!aborts(op)) return same(log, before.log);
  return all(wide(log.size) == records_after_abort(before),
             begins_with(log, before.log),
             implies(waiting(before),
                     log.records.get(before.log.size) == before.payment));
}

/// The protocol needs only that numbers are fresh, so a start may skip one. It
/// may not skip more: a purse that used them all up at once would be dead.
template <class D>
Bool<D> counts_as_asked(const Purse<D>& before, const Step<D>& step,
                        const Purse<D>& after) {
  const Int<D> used = wide(after.next_seq) - wide(before.next_seq);
  if (is_start(step.op)) return any(used == 1, used == 2);
  return used == amount_if<D>(step.op == Op::increase, step.number);
}

template <class D>
Bool<D> refusal_changes_nothing(const Purse<D>& before,
                                const Effect<D>& effect) {
  return any(effect.accepted(),
             all(same(before, effect.purse), same(effect.sent, Message<D>{}),
                 is_blank(effect.authorised), is_blank(effect.archived),
                 is_blank(effect.hidden), is_blank(effect.hidden_clear)));
}

template <class D>
void refuses_as_asked(const Purse<D>& before, const Step<D>& step,
                      const Effect<D>& effect, auto&& check) {
  Bool<D> justified = effect.refusal == Refusal::none;
  Bool<D> allowed = true;
  needs(before, step, [&](Refusal reason, const Bool<D>& condition) {
    justified = any(justified, all(effect.refusal == reason, !condition));
    allowed = all(allowed, condition);
  });

  check("refused-only-with-cause", justified);
  check("accepted-only-if-allowed", implies(effect.accepted(), allowed));
  check("refusal-changes-nothing", refusal_changes_nothing(before, effect));
}

/// Everything here that concerns one step of one purse.
template <class D>
void does_as_asked(const Purse<D>& before, const Step<D>& step,
                   const Effect<D>& effect, auto&& check) {
  const Purse<D>& after = effect.purse;
  const auto if_accepted = [&](const char* name, const Bool<D>& truth) {
    check(name, implies(effect.accepted(), truth));
  };

  refuses_as_asked(before, step, effect, check);
  check("keeps-name-and-limits",
        all(after.name == before.name, same(after.limits, before.limits)));
  if (is_start(step.op)) {
    if_accepted("holds-as-asked", after.payment == payment_asked(before, step));
  }
  if_accepted("sends-as-asked",
              same(effect.sent, message_asked(before, step, after)));
  if_accepted("counts-as-asked", counts_as_asked(before, step, after));
  if_accepted("exception-logging",
              exception_logging(before, step.op, after.log));
}

}  // namespace mondex::spec
