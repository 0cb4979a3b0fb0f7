// The intermediate machine keeps its invariants and refines the abstract one.
#include "proofs/counterexample.hpp"
#include "proofs/obligations/obligations.hpp"
#include "world/text/names.hpp"

namespace mondex::proofs {
namespace {

namespace machine = spec::intermediate;

struct NewWorld : AnyIntermediateWorld {
  static spec::BarePurse<Symbolic> purse(const Name& n) {
    return {wide(AnyNewWorld::balance_issued(n)), Status::ea_from};
  }
  static Bool sent(const AnyMessage& /*m*/) { return false; }
  static Bool from_logs(const AnyPayment& /*p*/) { return false; }
  static Bool to_logs(const AnyPayment& /*p*/) { return false; }
};

void every_invariant(const auto& world, const Points& at, auto&& check) {
  machine::purse_invariants(world, at.n, check);
  machine::payment_invariants(world, at.p, check);
}

}  // namespace

void intermediate_initial_state(Theory& theory) {
  const Points at;
  const auto in = spec::standing(NewWorld{}, at.p);
  every_invariant(NewWorld{}, at, theory.proving("intermediate"));
  theory.prove("intermediate", "all-in-purses",
               all(!in.in_transit(), !in.lost()));
}

void intermediate_step(Theory& theory, machine::Op op) {
  const AnyIntermediateWorld before;
  const Points at;
  const machine::Step<Symbolic> step{op, arbitrary<Name>("step.actor"),
                                     arbitrary<AnyPayment>("step.payment")};
  const AnyPayment held = AnyIntermediateWorld::purse(step.actor).payment;
  every_invariant(before, at, theory.assuming());
  machine::purse_invariants(before, step.actor, theory.assuming());
  for (const AnyPayment& p : {at.p, held, step.payment}) {
    every_invariant(before, {p.payer, p}, theory.assuming());
    machine::purse_invariants(before, p.payee, theory.assuming());
  }
  theory.assume(machine::enabled(before, step));

  const machine::After after(before, step);
  const spec::ValueFlow flow(before, after, spec::abstract_op(op), step.actor);
  every_invariant(after, at, theory.proving("intermediate"));
  prove_abstract_refinement(theory, flow, at, theory.proving("intermediate"));
  theory.witness("intermediate", "can-succeed", true);
  theory.tell = [=](const Solution& solution) {
    const std::vector<Name> names{step.actor, at.n};
    const std::vector<AnyPayment> payments{held, step.payment, at.p};
    Counterexample shown(solution);
    shown.bare_state("before", before, names, payments);
    shown.say("step", shown.text(step.actor) + " " +
                          std::string(world::word(op)) + " " +
                          shown.text(step.payment));
    shown.bare_state("after", machine::After(before, step), names, payments);
    return shown.lines();
  };
}

}  // namespace mondex::proofs
