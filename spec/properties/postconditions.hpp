// "The purse does what it was asked."
//
// The invariants and refinements also hold of a purse that pays its whole
// balance to whomever it likes, and of one that refuses everything. These
// properties rule such purses out. They fix every field of the purse, in exact
// numbers, for any message at all: a card cannot know that a message is one
// that no run could produce.
//
// They say again what purse/rules.hpp says, on purpose. A slip in either shows
// as a disagreement between the two.
#pragma once

#include "spec/step.hpp"

namespace mondex::spec {

template <class D>
Int<D> records_after_abort(const Purse<D>& purse) {
  return wide(purse.log.size) + choose(waiting(purse), Int<D>{1}, Int<D>{0});
}

/// The "Needs" column of the protocol's table. It calls `need(reason,
/// condition)` for each condition, with the refusal that may name its absence.
template <class D>
void needs(const Purse<D>& purse, const Step<D>& step, auto&& need) {
  const Limits<D>& limits = purse.limits;
  const auto can_start = [&] {
    need(Refusal::own_name, step.start.other != purse.name);
    need(Refusal::seq_exhausted, purse.next_seq < limits.max_seq);
    need(Refusal::log_full,
         records_after_abort(purse) < wide(limits.log_capacity));
  };
  const auto expects = [&](Status status) {
    need(Refusal::unexpected, purse.status == status);
    need(Refusal::wrong_payment, step.payment == purse.payment);
  };
  switch (step.op) {
    case Op::start_from:
      can_start();
      return need(Refusal::insufficient_funds,
                  step.start.value <= purse.balance);
    case Op::start_to:
      can_start();
      return need(Refusal::balance_limit,
                  wide(purse.balance) + wide(step.start.value) <=
                      wide(limits.max_balance));
    case Op::req: return expects(Status::epr);
    case Op::val: return expects(Status::epv);
    case Op::ack: return expects(Status::epa);
    case Op::increase:
      return need(
          Refusal::seq_exhausted,
          wide(purse.next_seq) + wide(step.number) <= wide(limits.max_seq));
    case Op::read:
      return need(Refusal::no_such_record,
                  wide(step.number) < records_after_abort(purse));
    case Op::clear:
      need(Refusal::wrong_name, step.clear.name == purse.name);
      need(Refusal::waiting, !waiting(purse));
      need(Refusal::log_empty, purse.log.size != 0);
      return need(Refusal::wrong_code, same_set(step.clear.code, purse.log));
    case Op::resend: return need(Refusal::not_waiting, waiting(purse));
    case Op::abort:
    case Op::archive:
    case Op::authorise:
    case Op::lose:
    case Op::first_added: return;
  }
}

/// What an accepted operation leaves in the purse, and what it sends.
template <class D>
struct Promise {
  Int<D> balance{};
  typename D::template Enum<Status> status{};
  Payment<D> payment{};
  Message<D> sent{};
};

/// The "Effect" and "Sends" columns, but for the counter and the log. `log` is
/// the log afterwards, which `exception_logging` fixes.
template <class D>
Promise<D> promise(const Purse<D>& purse, const Step<D>& step,
                   const Log<D>& log) {
  const auto& [other, value, seq] = step.start;
  const Payment<D>& p = step.payment;
  const Payment<D>& held = purse.payment;
  const Int<D> balance = wide(purse.balance);
  switch (step.op) {
    case Op::start_from:
      return {balance,
              Status::epr,
              {purse.name, other, value, purse.next_seq, seq}};
    case Op::start_to: {
      const Payment<D> asked{other, purse.name, value, seq, purse.next_seq};
      return {balance, Status::epv, asked, req(asked)};
    }
    case Op::req: return {balance - wide(p.value), Status::epa, p, val(p)};
    case Op::val: return {balance + wide(p.value), Status::ea_to, {}, ack(p)};
    case Op::ack:
    case Op::abort:
    case Op::clear: return {balance, Status::ea_from};
    case Op::read:
      return {balance,
              Status::ea_from,
              {},
              result(purse.name, log.records.get(step.number))};
    case Op::resend:
      return {balance, purse.status, held,
              choose(purse.status == Status::epv, req(held), val(held))};
    case Op::increase:
    case Op::archive:
    case Op::authorise:
    case Op::lose:
    case Op::first_added: break;
  }
  return {balance, purse.status, held};
}

/// The fifth security property: an abort logs the payment exactly when the
/// purse is waiting. Only a clear removes records.
template <class D>
Bool<D> exception_logging(const Purse<D>& before, const Operation& row,
                          const Log<D>& log) {
  if (row.op == Op::clear) return log.size == 0;
  if (row.first != First::abort) return same(log, before.log);
  return all(wide(log.size) == records_after_abort(before),
             begins_with(log, before.log),
             implies(waiting(before),
                     log.records.get(before.log.size) == before.payment));
}

/// The protocol needs only that numbers are fresh, so a start may skip one. It
/// may not skip more: a purse that used them all up at once would be dead.
template <class D>
Bool<D> counts_as_asked(const Purse<D>& before, const Step<D>& step,
                        const Operation& row, const Purse<D>& after) {
  const Int<D> used = wide(after.next_seq) - wide(before.next_seq);
  if (row.takes == Takes::start) return any(used == 1, used == 2);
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

/// Does this file say what the operation must do?
constexpr bool has_postconditions(const Operation& row) {
  return is_ours(row.op) && row.by == Performer::purse;
}

/// Everything here that concerns one step, which must have postconditions.
template <class D>
void does_as_asked(const Purse<D>& before, const Step<D>& step,
                   const Effect<D>& effect, auto&& check) {
  const Operation& row = kOperations[number_of(step.op)];
  const Purse<D>& after = effect.purse;
  const Promise<D> asked = promise(before, step, after.log);
  const auto if_accepted = [&](const char* name, const Bool<D>& truth) {
    check(name, implies(effect.accepted(), truth));
  };

  refuses_as_asked(before, step, effect, check);
  check("keeps-name-and-limits",
        all(after.name == before.name, same(after.limits, before.limits)));
  if_accepted("balance-as-asked", wide(after.balance) == asked.balance);
  if_accepted("status-as-asked", after.status == asked.status);
  if_accepted("holds-as-asked", after.payment == asked.payment);
  if_accepted("sends-as-asked", same(effect.sent, asked.sent));
  if_accepted("counts-as-asked", counts_as_asked(before, step, row, after));
  if_accepted("exception-logging", exception_logging(before, row, after.log));
}

}  // namespace mondex::spec
