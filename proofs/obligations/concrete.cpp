// The concrete world keeps its invariants and refines the other machines.
#include "world/machine/concrete.hpp"

#include "proofs/counterexample.hpp"
#include "proofs/obligations/obligations.hpp"
#include "proofs/symbolic/paths.hpp"
#include "spec/properties/invariants.hpp"
#include "spec/properties/postconditions.hpp"
#include "spec/refinement/to_intermediate.hpp"

namespace mondex::proofs {
namespace {

using spec::Op;

struct ConcretePoints : Points {
  AnyMessage m = arbitrary<AnyMessage>("m");
  AnyClear c = arbitrary<AnyClear>("c");
};

void every_invariant(const auto& world, const ConcretePoints& at,
                     auto&& check) {
  spec::record_invariants(world, at.n, at.p, check);
  spec::payment_invariants(world, at.p, check);
  spec::purse_invariants(world, at.n, check);
  spec::message_invariants(world, at.m, check);
  spec::clear_invariants(world, at.c, check);
}

void every_intermediate_invariant(const auto& world, const Points& at,
                                  auto&& check) {
  const spec::AsIntermediate view(world);
  spec::intermediate::purse_invariants(view, at.n, check);
  spec::intermediate::payment_invariants(view, at.p, check);
}

/// Assumes the invariants of a payment and of both its parties.
void assume_around(Theory& theory, const AnyPayment& p) {
  spec::payment_invariants(AnyWorld{}, p, theory.assuming());
  spec::purse_invariants(AnyWorld{}, p.payer, theory.assuming());
  spec::purse_invariants(AnyWorld{}, p.payee, theory.assuming());
}

void assume_for_step(Theory& theory, const spec::Step<Symbolic>& step,
                     const spec::Effect<Symbolic>& effect) {
  const AnyWorld world;
  assume_around(theory, AnyWorld::purse(step.actor).payment);
  if (spec::is_start(step.op)) assume_around(theory, effect.purse.payment);
  if (step.op == Op::clear) {
    spec::clear_invariants(world, step.clear, theory.assuming());
  }
  if (step.op == Op::archive) {
    spec::record_invariants(world, step.actor, step.payment, theory.assuming());
  }
  spec::message_invariants(world, world::message_needed(step),
                           theory.assuming());
}

void prove_atomic_refinement(Theory& theory, const auto& flow, const Points& at,
                             auto&& check) {
  const auto chosen = arbitrary<Bool>("chosen_lost_after");
  const spec::atomic::Account<Symbolic> rest{arbitrary<Int>("other.balance"),
                                             arbitrary<Int>("other.lost")};
  theory.assume(all(rest.balance >= 0, rest.lost >= 0));
  check("choice-carries-back",
        flow.choice_carries_back(flow.change_of(at.p), chosen, at.n));
  check("refines-atomic", flow.refines_atomic(chosen, at.n, rest));
}

void prove_refinements(Theory& theory, const spec::Step<Symbolic>& step,
                       const spec::Effect<Symbolic>& effect, const Points& at) {
  const AnyWorld before;
  const spec::After after(before, step.actor, effect);
  const spec::IntermediateRun run(before, after, step);
  const spec::AsIntermediate bare_before(before);
  const spec::AsIntermediate bare_after(after);
  const spec::ValueFlow flow(bare_before, bare_after,
                             spec::abstract_op(step.op), step.actor);
  // A refused step changes nothing, so it refines doing nothing.
  const auto check = theory.proving("refinement", effect.accepted());

  check("intermediate-enabled", run.enabled());
  check("intermediate-agrees", all(run.agrees_on(at.n), run.agrees_on(at.p)));
  prove_abstract_refinement(theory, flow, at, check);
  prove_atomic_refinement(theory, flow, at,
                          theory.proving("atomic", effect.accepted()));
}

}  // namespace

void initial_state(Theory& theory) {
  const AnyNewWorld world;
  const ConcretePoints at;
  const auto balance = AnyNewWorld::balance_issued(at.n);
  const auto limits = AnyNewWorld::limits_issued(at.n);
  const AnyPurse purse = AnyNewWorld::purse(at.n);
  const auto in = spec::standing(spec::AsIntermediate(world), at.p);
  theory.assume(all(balance <= limits.max_balance, limits.log_capacity >= 1,
                    limits.log_capacity <= kLogSlots));

  every_invariant(world, at, theory.proving("concrete"));
  theory.witness("concrete", "satisfiable", AnyNewWorld::authentic(at.n));
  theory.prove("purse", "issued-as-asked",
               all(purse.name == at.n, purse.balance == balance,
                   purse.next_seq == 0, spec::same(purse.limits, limits)));
  theory.prove(
      "refinement", "intermediate-initial",
      all(purse.status == Status::ea_from, !in.from_logs, !in.to_logs));
  theory.prove("atomic", "nothing-chosen", all(!in.in_transit(), !in.lost()));
  theory.tell = [=](const Solution& solution) {
    Counterexample shown(solution);
    shown.purse("new", purse, true);
    return shown.lines();
  };
}

void any_state(Theory& theory) {
  const AnyWorld world;
  const ConcretePoints at;
  every_invariant(world, at, theory.assuming());
  assume_around(theory, at.p);
  assume_around(theory, AnyWorld::purse(at.n).payment);

  every_intermediate_invariant(world, at, theory.proving("refinement"));
  theory.witness("refinement", "satisfiable", AnyWorld::authentic(at.n));

  // When a run ends everything in transit is chosen, so the atomic balances
  // are the real ones and each payer has lost what never arrived.
  const auto in = spec::standing(spec::AsIntermediate(world), at.p);
  const auto totals = spec::share(at.p, in);
  const spec::atomic::Account<Symbolic> expected{
      0, choose(at.p.payer == at.n, totals.in_transit + totals.lost, Int(0))};
  theory.prove("atomic", "finalisation",
               spec::share(at.p, in, in.in_transit(), at.n) == expected);
  theory.tell = [=](const Solution& solution) {
    Counterexample shown(solution);
    shown.state("state", world, {at.n, at.p.payer, at.p.payee},
                {at.p, AnyWorld::purse(at.n).payment});
    return shown.lines();
  };
}

void concrete_step(Theory& theory, const Rules<Symbolic>& rules, Op op) {
  const AnyWorld before;
  const spec::Step<Symbolic> step = any_step(op);
  spec::purse_invariants(before, step.actor, theory.assuming());
  const Paths paths = follow_paths(
      [&] { return world::perform(rules, before, step); }, theory.hypotheses());
  const spec::Effect<Symbolic>& effect = paths.effect;
  const spec::After after(before, step.actor, effect);

  const ConcretePoints at;
  every_invariant(before, at, theory.assuming());
  assume_around(theory, at.p);
  spec::payment_invariants(before, AnyWorld::purse(at.n).payment,
                           theory.assuming());
  assume_for_step(theory, step, effect);
  prefer(at.n == step.actor);

  every_invariant(after, at, theory.proving("concrete"));
  theory.prove("concrete", "no-wrap", paths.no_wrap);
  theory.prove("concrete", "index-in-range", paths.in_bounds);
  theory.prove("concrete", "paths-cover", paths.covered);
  theory.prove(
      "concrete", "refusal-changes-nothing",
      spec::refusal_changes_nothing(AnyWorld::purse(step.actor), effect));
  theory.prove("concrete", "other-purses-untouched",
               any(at.n == step.actor,
                   spec::same(after.purse(at.n), AnyWorld::purse(at.n))));
  theory.witness("concrete", "satisfiable", true);
  theory.witness("concrete", "can-succeed", effect.accepted());
  prove_refinements(theory, step, effect, at);
  theory.tell = [=](const Solution& solution) {
    return tell_step(solution, step, effect, at.n, at.p);
  };
}

}  // namespace mondex::proofs
