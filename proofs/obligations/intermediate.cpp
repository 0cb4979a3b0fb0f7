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

}  // namespace

void intermediate_initial_state(Theory& theory) {
  const Points at;
  const auto in = spec::standing(NewWorld{}, at.p);
  spec::intermediate_invariants(NewWorld{}, at.bare(),
                                theory.proving("intermediate"));
  theory.prove("intermediate", "all-in-purses",
               all(!in.in_transit(), !in.lost()));
}

void intermediate_step(Theory& theory, machine::Op op) {
  const AnyIntermediateWorld before;
  const Points at;
  const machine::Step<Symbolic> step{op, arbitrary<Name>("step.actor"),
                                     arbitrary<AnyPayment>("step.payment")};
  const AnyPayment held = AnyIntermediateWorld::purse(step.actor).payment;
  spec::Points<Symbolic> involved{{at.n, step.actor},
                                  {at.p, held, step.payment}};
  for (const AnyPayment& p : involved.payments) {
    involved.names.insert(involved.names.end(), {p.payer, p.payee});
  }
  spec::intermediate_invariants(before, involved, theory.assuming());
  theory.assume(machine::enabled(before, step));

  const machine::After after(before, step);
  const spec::ValueFlow flow(before, after, spec::abstract_op(op), step.actor);
  spec::intermediate_invariants(after, at.bare(),
                                theory.proving("intermediate"));
  prove_abstract_refinement(theory, flow, at, theory.proving("intermediate"));
  theory.witness("intermediate", "can-succeed", true);
  theory.tell = [=](const Solution& solution, Bool claim) {
    Counterexample shown(solution);
    const auto [names, payments] =
        shown.involved(step.actor, {held, step.payment}, claim, at.n, at.p);
    shown.bare_state("before", before, names, payments);
    shown.say("step", shown.text(step.actor) + " " +
                          std::string(world::word(op)) + " " +
                          shown.text(step.payment));
    shown.bare_state("after", machine::After(before, step), names, payments);
    return shown.lines();
  };
}

}  // namespace mondex::proofs
