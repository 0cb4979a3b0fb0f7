// The concrete world keeps its invariants and refines the other machines.
#include "spec/machines/concrete.hpp"

#include "proofs/counterexample.hpp"
#include "proofs/obligations/obligations.hpp"
#include "proofs/symbolic/after.hpp"
#include "proofs/symbolic/paths.hpp"
#include "spec/properties/invariants.hpp"
#include "spec/properties/postconditions.hpp"
#include "spec/refinement/to_intermediate.hpp"

namespace mondex::proofs {
namespace {

/// Adds a payment and both its parties to the points.
void add_with_parties(spec::Points<Symbolic>& at, const AnyPayment& p) {
  at.payments.push_back(p);
  at.names.insert(at.names.end(), {p.payer, p.payee});
}

/// The points at which the proof of a step needs the invariants beforehand.
spec::Points<Symbolic> points_involved(const spec::Table& table,
                                       const spec::Step<Symbolic>& step,
                                       const spec::Effect<Symbolic>& effect,
                                       const Points& at) {
  const spec::Operation& row = table[step.op];
  spec::Points<Symbolic> points = at.all();
  points.names.insert(points.names.end(), {at.p.payer, at.p.payee});
  points.payments.push_back(AnyWorld::purse(at.n).payment);
  add_with_parties(points, AnyWorld::purse(step.actor).payment);
  if (row.takes == spec::Takes::start) {
    add_with_parties(points, effect.purse.payment);
  }
  if (row.takes == spec::Takes::clear) points.clears.push_back(step.clear);
  if (row.consumes == Kind::result) {
    points.records.emplace_back(step.actor, step.payment);
  }
  points.messages.push_back(table.message_needed(step));
  return points;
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

void prove_refinements(Theory& theory, const spec::Operation& row,
                       const spec::Step<Symbolic>& step,
                       const spec::Effect<Symbolic>& effect, const Points& at) {
  const AnyWorld before;
  const AfterStep after(before, step.actor, effect);
  const spec::IntermediateRun run(before, after, step, row);
  const spec::AsIntermediate bare_before(before);
  const spec::AsIntermediate bare_after(after);
  const spec::ValueFlow flow(bare_before, bare_after, spec::abstract_op(row),
                             step.actor);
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
  const Points at;
  const auto balance = AnyNewWorld::balance_issued(at.n);
  const auto limits = AnyNewWorld::limits_issued(at.n);
  const AnyPurse purse = AnyNewWorld{}.purse(at.n);
  const auto in = spec::standing(spec::AsIntermediate(world), at.p);
  theory.assume(AnyNewWorld::can_be_issued(at.n));

  spec::concrete_invariants(world, at.all(), theory.proving("concrete"));
  theory.witness("concrete", "satisfiable", AnyNewWorld::authentic(at.n));
  theory.prove("purse", "issued-as-asked",
               all(purse.name == at.n, purse.balance == balance,
                   purse.next_seq == 0, spec::same(purse.limits, limits)));
  theory.prove(
      "refinement", "intermediate-initial",
      all(purse.status == Status::ea_from, !in.from_logs, !in.to_logs));
  theory.prove("atomic", "nothing-chosen", all(!in.in_transit(), !in.lost()));
  theory.tell = [=](const Solution& solution, Bool /*claim*/) {
    Counterexample shown(solution);
    shown.purse("new", purse, true);
    return shown.lines();
  };
}

void any_state(Theory& theory) {
  const AnyWorld world;
  const Points at;
  spec::Points<Symbolic> involved = at.all();
  add_with_parties(involved, at.p);
  add_with_parties(involved, AnyWorld::purse(at.n).payment);
  spec::concrete_invariants(world, involved, theory.assuming());

  spec::intermediate_invariants(spec::AsIntermediate(world), at.bare(),
                                theory.proving("refinement"));
  theory.witness("refinement", "satisfiable", AnyWorld::authentic(at.n));

  // When a run ends everything in transit is chosen, so the atomic balances
  // are the real ones and each payer has lost what never arrived.
  const auto in = spec::standing(spec::AsIntermediate(world), at.p);
  const auto totals = spec::share(at.p, in);
  const spec::atomic::Account<Symbolic> expected{
      0, choose(at.p.payer == at.n, totals.in_transit + totals.lost, Int(0))};
  theory.prove("atomic", "finalisation",
               spec::share(at.p, in, in.in_transit(), at.n) == expected);
  theory.tell = [=](const Solution& solution, Bool claim) {
    Counterexample shown(solution);
    const auto [names, payments] = shown.involved(
        at.n, {AnyWorld::purse(at.n).payment}, claim, at.n, at.p);
    shown.state("state", world, names, payments);
    return shown.lines();
  };
}

void concrete_step(Theory& theory, const AnyProtocol& protocol,
                   const spec::Operation& row) {
  const AnyWorld before;
  const spec::Step<Symbolic> step = any_step(row);
  spec::invariants_of_purse(before, step.actor, theory.assuming());
  const Paths paths =
      follow_paths([&] { return spec::perform(protocol, before, step); },
                   theory.hypotheses());
  const spec::Effect<Symbolic>& effect = paths.effect;
  const AfterStep after(before, step.actor, effect);

  const Points at;
  spec::concrete_invariants(before,
                            points_involved(protocol.table, step, effect, at),
                            theory.assuming());
  prefer(at.n == step.actor);
  prefer(any(at.p == AnyWorld::purse(step.actor).payment,
             at.p == effect.purse.payment));

  spec::concrete_invariants(after, at.all(), theory.proving("concrete"));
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
  prove_refinements(theory, row, step, effect, at);
  theory.tell = [=](const Solution& solution, Bool claim) {
    Counterexample shown(solution, protocol.table);
    const Involved involved = shown.transition(step, effect, claim, at.n, at.p);
    shown.disagreement(step, effect, involved);
    return shown.lines();
  };
}

}  // namespace mondex::proofs
