// The intermediate machine: the protocol without counters, limits or issuer.
// A start takes any fresh payment. Its view is described in accounting.hpp.
#pragma once

#include <array>
#include <cstdint>

#include "spec/properties/accounting.hpp"

namespace mondex::spec::intermediate {

enum class Op : std::uint8_t {
  start_from,
  start_to,
  req,
  val,
  ack,
  abort,
  nothing,
};

inline constexpr std::array kOps = {Op::start_from, Op::start_to, Op::req,
                                    Op::val,        Op::ack,      Op::abort,
                                    Op::nothing};

template <class D = Native>
struct Step {
  Op op = Op::nothing;
  Name<D> actor{};
  Payment<D> payment{};
};

template <class View, class D = DomainOf<View>>
Bool<D> enabled(const View& world, const Step<D>& step) {
  const Payment<D>& p = step.payment;
  const BarePurse<D> purse = world.purse(step.actor);
  const auto authentic = world.authentic(step.actor);
  const auto can_start = [&] {
    return all(authentic, purse.status == Status::ea_from, !world.sent(val(p)),
               !world.sent(ack(p)));
  };
  const auto receives = [&](Status status, const Message<D>& m) {
    return all(authentic, waits_on(purse, status, p), world.sent(m));
  };
  switch (step.op) {
    case Op::start_from:
      return all(can_start(), p.payer == step.actor,
                 wide(p.value) <= purse.balance, !world.from_logs(p));
    case Op::start_to:
      return all(can_start(), p.payee == step.actor, !world.sent(req(p)));
    case Op::req: return receives(Status::epr, req(p));
    case Op::val: return receives(Status::epv, val(p));
    case Op::ack: return receives(Status::epa, ack(p));
    case Op::abort: return authentic;
    case Op::nothing: break;
  }
  return true;
}

template <class D = Native>
struct Effect {
  BarePurse<D> purse{};  ///< the actor afterwards
  Message<D> sent{};
  Payment<D> record{};
  Bool<D> joins_from_logs{};
  Bool<D> joins_to_logs{};
};

/// What an enabled step does to its actor's purse.
template <class D>
Effect<D> effect_of(const BarePurse<D>& purse, const Step<D>& step) {
  const Payment<D>& p = step.payment;
  const Int<D>& balance = purse.balance;
  switch (step.op) {
    case Op::start_from: return {{balance, Status::epr, p}};
    case Op::start_to: return {{balance, Status::epv, p}, req(p)};
    case Op::req: return {{balance - wide(p.value), Status::epa, p}, val(p)};
    case Op::val: return {{balance + wide(p.value), Status::ea_to}, ack(p)};
    case Op::ack: return {{balance, Status::ea_from}};
    case Op::abort:
      return {.purse = {balance, Status::ea_from},
              .record = purse.payment,
              .joins_from_logs = purse.status == Status::epa,
              .joins_to_logs = purse.status == Status::epv};
    case Op::nothing: break;
  }
  return {purse};
}

/// The view of a world after an enabled step. `before` must outlive it.
template <class View>
class After {
 public:
  using Domain = DomainOf<View>;
  using D = Domain;

  After(const View& before, const Step<D>& step)
      : before_(before),
        actor_(step.actor),
        effect_(effect_of(before.purse(step.actor), step)) {}

  [[nodiscard]] Bool<D> authentic(const Name<D>& n) const {
    return before_.authentic(n);
  }
  [[nodiscard]] BarePurse<D> purse(const Name<D>& n) const {
    return choose(n == actor_, effect_.purse, before_.purse(n));
  }
  [[nodiscard]] Bool<D> sent(const Message<D>& m) const {
    return any(before_.sent(m), same(m, effect_.sent));
  }
  [[nodiscard]] Bool<D> from_logs(const Payment<D>& p) const {
    return any(before_.from_logs(p),
               all(effect_.joins_from_logs, p == effect_.record));
  }
  [[nodiscard]] Bool<D> to_logs(const Payment<D>& p) const {
    return any(before_.to_logs(p),
               all(effect_.joins_to_logs, p == effect_.record));
  }

 private:
  const View& before_;
  Name<D> actor_;
  Effect<D> effect_;
};

template <class View, class D = DomainOf<View>>
void purse_invariants(const View& world, const Name<D>& n, auto&& check) {
  const BarePurse<D> purse = world.purse(n);
  const Payment<D>& p = purse.payment;
  const Heard<D> sent = heard(world, p);
  const auto in = [&](Status status) {
    return all(world.authentic(n), purse.status == status);
  };

  check("natural", implies(world.authentic(n), purse.balance >= 0));
  check("epr", implies(in(Status::epr),
                       all(p.payer == n, wide(p.value) <= purse.balance,
                           !world.from_logs(p), !sent.val, !sent.ack)));
  check("epv", implies(in(Status::epv), all(p.payee == n, sent.req, !sent.ack,
                                            !world.to_logs(p))));
  check("epa", implies(in(Status::epa), all(p.payer == n, sent.req)));
}

template <class View, class D = DomainOf<View>>
void payment_invariants(const View& world, const Payment<D>& p, auto&& check) {
  const Heard<D> sent = heard(world, p);
  const Standing<D> in = standing(world, p);

  check("from-logs", implies(in.from_logs, sent.req));
  check("to-logs", implies(in.to_logs, all(sent.req, !sent.ack)));
  tracking_invariants(sent, in, check);
}

}  // namespace mondex::spec::intermediate
