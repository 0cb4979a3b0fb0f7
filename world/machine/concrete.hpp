// The concrete machine: delivery to the real purse, the issuer, and loss.
// It is written over a view (spec/step.hpp), so the prover runs it too.
#pragma once

#include "purse/rules.hpp"
#include "spec/step.hpp"

namespace mondex::world {

using spec::Barrier;
using spec::Clear;
using spec::Effect;
using spec::Op;
using spec::Step;

/// In the models a clear code is the set of records itself.
template <class D>
class SetCode final : public ClearCode<D> {
 public:
  explicit SetCode(const Log<D>& records) : records_(records) {}

  [[nodiscard]] typename D::Bool matches(const Log<D>& log) const override {
    return spec::same_set(records_, log);
  }

 private:
  const Log<D>& records_;
};

/// Gives a step to a purse, with no regard to where its message came from.
template <class D>
Reply<D> call(const Rules<D>& rules, Purse<D>& purse, const Step<D>& step) {
  switch (step.op) {
    case Op::start_from: return rules.start_from(purse, step.start);
    case Op::start_to: return rules.start_to(purse, step.start);
    case Op::req: return rules.req(purse, step.payment);
    case Op::val: return rules.val(purse, step.payment);
    case Op::ack: return rules.ack(purse, step.payment);
    case Op::abort: return rules.abort(purse);
    case Op::increase: return rules.increase(purse, step.number);
    case Op::read: return rules.read(purse, step.number);
    case Op::clear:
      return rules.clear(purse, step.clear.name, SetCode<D>(step.clear.code));
    case Op::resend: return rules.resend(purse);
    default: return {};
  }
}

/// The Message that a step takes from the ether; blank if it takes none.
template <class D>
Message<D> message_needed(const Step<D>& step) {
  switch (step.op) {
    case Op::req: return spec::req(step.payment);
    case Op::val: return spec::val(step.payment);
    case Op::ack: return spec::ack(step.payment);
    case Op::archive: return spec::result(step.actor, step.payment);
    default: return {};
  }
}

/// The step that hands a message on: a result to the issuer, and anything else
/// to the purse `to`.
inline Step<> delivery(const Message<>& m, Native::Name to) {
  switch (m.kind) {
    case Kind::req: return {.op = Op::req, .actor = to, .payment = m.payment};
    case Kind::val: return {.op = Op::val, .actor = to, .payment = m.payment};
    case Kind::ack: return {.op = Op::ack, .actor = to, .payment = m.payment};
    default: return {.op = Op::archive, .actor = m.name, .payment = m.payment};
  }
}

inline Step<> delivery(const Clear<>& c, Native::Name to) {
  return {.op = Op::clear, .actor = to, .clear = c};
}

/// A terminal can do anything with a protected message except make one.
Barrier check_delivery(const auto& world, const auto& message) {
  if (world.visible(message)) return Barrier::none;
  return world.sent(message) ? Barrier::lost : Barrier::forged;
}

template <class View, class D>
Barrier check_authorise(const View& world, const Step<D>& step) {
  const Log<D>& records = step.clear.code;
  const auto capacity = world.purse(step.actor).limits.log_capacity;
  if (any(records.size == 0, records.size > capacity)) {
    return Barrier::record_count;
  }
  const auto archived = spec::every_record(records, [&](const Payment<D>& p) {
    return world.archived(step.actor, p);
  });
  return archived ? Barrier::none : Barrier::not_archived;
}

template <class View, class D>
Barrier check_step(const View& world, const Step<D>& step) {
  if (step.op == Op::lose) {
    return spec::is_blank(step.lost) ? check_delivery(world, step.clear)
                                     : check_delivery(world, step.lost);
  }
  if (!world.authentic(step.actor)) return Barrier::stranger;
  switch (step.op) {
    case Op::req:
    case Op::val:
    case Op::ack:
    case Op::archive: return check_delivery(world, message_needed(step));
    case Op::clear: return check_delivery(world, step.clear);
    case Op::authorise: return check_authorise(world, step);
    default: return Barrier::none;
  }
}

/// What a step that the world lets through does. The ether gains whatever the
/// rule returned and the purse keeps whatever it changed, even in a refusal:
/// that a refusal is harmless is proved, not arranged here.
template <class D>
Effect<D> effect_of(const Rules<D>& rules, const Purse<D>& actor,
                    const Step<D>& step) {
  Effect<D> effect{.purse = actor};
  if (step.op == Op::archive) {
    effect.archived = message_needed(step);
  } else if (step.op == Op::authorise) {
    effect.authorised = {step.actor, step.clear.code};
  } else if (step.op == Op::lose) {
    effect.hidden = step.lost;
    effect.hidden_clear = step.clear;
  } else {
    const Reply<D> reply = call(rules, effect.purse, step);
    effect.refusal = reply.refusal;
    effect.sent = reply.message;
  }
  return effect;
}

template <class View, class D>
Effect<D> perform(const Rules<D>& rules, const View& world,
                  const Step<D>& step) {
  const auto& actor = world.purse(step.actor);
  const Barrier barrier = check_step(world, step);
  if (barrier != Barrier::none) return {.barrier = barrier, .purse = actor};
  return effect_of(rules, actor, step);
}

}  // namespace mondex::world
