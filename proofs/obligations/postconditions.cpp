// The purse does what it was asked. These proofs assume nothing of the ether:
// they hold of a card whatever it is sent.
#include "spec/properties/postconditions.hpp"

#include "proofs/counterexample.hpp"
#include "proofs/obligations/obligations.hpp"
#include "proofs/symbolic/paths.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/invariants.hpp"

namespace mondex::proofs {
namespace {

using spec::Op;
using AnyStep = spec::Step<Symbolic>;
using AnyEffect = spec::Effect<Symbolic>;

AnyPurse any_sound_purse(Theory& theory, const Name& n) {
  const AnyPurse purse = AnyWorld::purse(n);
  spec::local_invariants(purse, theory.assuming());
  return purse;
}

AnyEffect run(Theory& theory, const AnyProtocol& protocol,
              const AnyPurse& purse, const AnyStep& step) {
  const Paths paths =
      follow_paths([&] { return spec::effect_of(protocol, purse, step); },
                   theory.hypotheses());
  theory.prove("purse", "paths-cover", paths.covered);
  return paths.effect;
}

}  // namespace

void purse_step(Theory& theory, const AnyProtocol& protocol,
                const spec::Operation& row) {
  const AnyStep step = any_step(row);
  const AnyPurse purse = any_sound_purse(theory, step.actor);
  const AnyEffect effect = run(theory, protocol, purse, step);

  spec::does_as_asked(purse, step, effect, theory.proving("purse"));
  theory.witness("purse", "can-succeed",
                 all(effect.accepted(), protocol.table.has(row.op)));
  theory.tell = [=](const Solution& solution, Bool /*claim*/) {
    Counterexample shown(solution, protocol.table);
    shown.purse("before", purse, true);
    shown.step(step, effect);
    shown.purse("after", effect.purse, true);
    return shown.lines();
  };
}

void whole_payment(Theory& theory, const AnyProtocol& protocol) {
  const auto value = arbitrary<Symbolic::Value>("value");
  const AnyPurse payer = any_sound_purse(theory, arbitrary<Name>("payer"));
  const AnyPurse payee = any_sound_purse(theory, arbitrary<Name>("payee"));
  std::vector<std::pair<AnyStep, AnyEffect>> steps;
  const auto give = [&](const AnyPurse& purse, AnyStep step) {
    step.actor = purse.name;
    return steps.emplace_back(step, run(theory, protocol, purse, step)).second;
  };
  const auto relay = [&](const AnyEffect& from, Op op, const AnyEffect& to) {
    return give(to.purse, {.op = op, .payment = from.sent.payment});
  };

  // Each start touches one purse, so their order does not matter.
  const auto from = give(payer, {.op = Op::start_from,
                                 .start = {payee.name, value, payee.next_seq}});
  const auto to = give(payee, {.op = Op::start_to,
                               .start = {payer.name, value, payer.next_seq}});
  const auto req = relay(to, Op::req, from);
  const auto val = relay(req, Op::val, to);
  const auto ack = relay(val, Op::ack, req);

  const Bool started = all(from.accepted(), to.accepted());
  const auto check = theory.proving("purse", started);
  check("completes", all(to.sent.kind == Kind::req, req.accepted(),
                         req.sent.kind == Kind::val, val.accepted(),
                         val.sent.kind == Kind::ack, ack.accepted()));
  check("moves-the-value",
        all(wide(ack.purse.balance) == wide(payer.balance) - wide(value),
            wide(val.purse.balance) == wide(payee.balance) + wide(value)));
  check("ends-idle", all(spec::idle(ack.purse), spec::idle(val.purse)));
  theory.witness("purse", "can-succeed", all(started, value > 0));
  theory.tell = [=](const Solution& solution, Bool /*claim*/) {
    Counterexample shown(solution, protocol.table);
    shown.purse("before", payer, true);
    shown.purse("before", payee, true);
    for (const auto& [step, effect] : steps) shown.step(step, effect);
    shown.purse("after", ack.purse, false);
    shown.purse("after", val.purse, false);
    return shown.lines();
  };
}

// The specification compares payments with the purse's own operator, so a
// field missing from that would blind both.
void payment_equality(Theory& theory) {
  const auto p = arbitrary<AnyPayment>("p");
  const auto q = arbitrary<AnyPayment>("q");
  Bool alike = true;
  zip([&](auto a, auto b) { alike = all(alike, a == b); }, p, q);

  theory.prove("lemma", "all-five-fields",
               all(iff(p == q, alike), iff(p != q, !alike)));
  theory.tell = [=](const Solution& solution, Bool /*claim*/) {
    Counterexample shown(solution);
    shown.say("compare", shown.text(p) + " with " + shown.text(q));
    return shown.lines();
  };
}

}  // namespace mondex::proofs
