// The concrete machine: delivery to the real purse, the issuer, and loss.
// The machine is written over a view (spec/step.hpp), so the prover runs it
// too.
#pragma once

#include <type_traits>

#include "spec/machines/thief.hpp"
#include "spec/protocol.hpp"
#include "spec/step.hpp"

namespace mondex::spec {

/// The domain is deduced from the step, so that plain rules can be passed too.
template <class D>
using ProtocolFor = std::type_identity_t<Protocol<D>>;

/// A terminal can do anything with a protected message except make one.
Barrier check_delivery(const auto& world, const auto& message) {
  if (world.visible(message)) return Barrier::none;
  return world.sent(message) ? Barrier::lost : Barrier::forged;
}

/// A message that nobody has sent, or that is lost, may still be forged.
template <class View, class D>
Barrier check_message(const Table& table, const View& world,
                      const Step<D>& step) {
  const Barrier barrier = check_delivery(world, table.message_needed(step));
  if (barrier == Barrier::none) return barrier;
  return can_be_forged(table, world, step) ? Barrier::none : barrier;
}

template <class View, class D>
Barrier check_authorise(const View& world, const Step<D>& step) {
  const Log<D>& records = step.clear.code;
  const auto capacity = world.purse(step.actor).limits.log_capacity;
  if (any(records.size == 0, records.size > capacity)) {
    return Barrier::record_count;
  }
  const auto archived = every_record(records, [&](const Payment<D>& p) {
    return world.archived(step.actor, p);
  });
  return archived ? Barrier::none : Barrier::not_archived;
}

/// The issuer's own operations handle a message at the account of its payer, so
/// that one account sees all that the issuer hears of a payment.
template <class D>
Bool<D> is_at_right_account(const Operation& row, const Step<D>& step) {
  const bool takes_message =
      row.consumes != Kind::none && row.consumes != Kind::result;
  if (row.by != Performer::issuer || !takes_message) return true;
  return step.actor == step.payment.payer;
}

/// Can n be the actor of a step of a purse's or of the issuer's?
template <class View, class D = DomainOf<View>>
Bool<D> can_act(const View& world, const Operation& row, const Name<D>& n) {
  return row.by == Performer::issuer ? has_account(world, n)
                                     : world.authentic(n);
}

/// Why the step cannot happen in this world, if it cannot.
template <class View, class D>
Barrier check_step(const Table& table, const View& world, const Step<D>& step) {
  if (!table.has(step.op)) return Barrier::no_such_operation;
  const Operation& row = table[step.op];
  if (row.by != Performer::terminal && !can_act(world, row, step.actor)) {
    return Barrier::stranger;
  }
  switch (row.takes) {
    case Takes::payment:
      if (row.consumes == Kind::none) break;
      if (!is_at_right_account(row, step)) return Barrier::wrong_account;
      return check_message(table, world, step);
    case Takes::clear: return check_delivery(world, step.clear);
    case Takes::records: return check_authorise(world, step);
    case Takes::message:
      return is_blank(step.lost) ? check_delivery(world, step.clear)
                                 : check_delivery(world, step.lost);
    case Takes::nothing:
    case Takes::start:
    case Takes::amount:
    case Takes::index: break;
  }
  return Barrier::none;
}

/// What a step that the world lets through does. The ether gains whatever the
/// rule returned and the purse keeps whatever it changed, even in a refusal:
/// that a refusal is harmless is proved, not arranged here.
template <class D>
Effect<D> effect_of(const ProtocolFor<D>& protocol,
                    const std::type_identity_t<ModelPurse<D>>& actor,
                    const Step<D>& step) {
  Effect<D> effect{.purse = actor};
  if (step.op == Op::archive) {
    effect.archived = protocol.table.message_needed(step);
  } else if (step.op == Op::authorise) {
    effect.authorised = {step.actor, step.clear.code};
  } else if (step.op == Op::lose) {
    effect.hidden = step.lost;
    effect.hidden_clear = step.clear;
  } else {
    const Reply<D> reply = protocol.run(effect.purse, step);
    effect.refusal = reply.refusal;
    effect.sent = reply.message;
  }
  return effect;
}

template <class View, class D>
Effect<D> perform(const ProtocolFor<D>& protocol, const View& world,
                  const Step<D>& step) {
  const auto& actor = world.purse(step.actor);
  const Barrier barrier = check_step(protocol.table, world, step);
  if (barrier != Barrier::none) return {.barrier = barrier, .purse = actor};
  return effect_of(protocol, actor, step);
}

}  // namespace mondex::spec
