// Evaluates the specification on native worlds. The prover states each property
// at an arbitrary point; these functions pick the points that matter.
//
// They call `report(level, name, truth)`, with the names that `prove` uses.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "spec/properties/every_invariant.hpp"
#include "spec/properties/postconditions.hpp"
#include "spec/refinement/to_intermediate.hpp"

namespace mondex::world {

/// Turns a `report` into the `check` that the specification takes.
auto at_level(const char* level, auto& report) {
  return [level, &report](const char* name, bool truth) {
    report(level, name, truth);
  };
}

/// Replaces `touched` by the payments whose messages, records or standing a
/// step may have changed.
inline void find_touched(const Purse<>& before, const spec::Effect<>& effect,
                         std::vector<Payment<>>& touched) {
  touched.clear();
  const auto add = [&](const Payment<>& p) {
    if (std::ranges::find(touched, p) == touched.end()) touched.push_back(p);
  };
  const auto add_own = [&](const Purse<>& purse, const Purse<>& other) {
    if (spec::holds_payment(purse)) add(purse.payment);
    for (const Payment<>& p : records(purse.log)) {
      if (!spec::contains(other.log, p)) add(p);
    }
  };
  add_own(before, effect.purse);
  add_own(effect.purse, before);
  for (const Message<>* m : {&effect.sent, &effect.archived, &effect.hidden}) {
    if (!spec::is_blank(*m)) add(m->payment);
  }
}

/// The backward simulation at one payment, for both ways of choosing it.
void check_choice(const auto& flow, const spec::StandingChange<>& change,
                  auto&& check) {
  for (const bool chosen : {false, true}) {
    for (const auto n : {change.payment.payer, change.payment.payee}) {
      check("choice-carries-back", flow.choice_carries_back(change, chosen, n));
    }
  }
}

/// That a step between two intermediate views refines the abstract machine and
/// the atomic one. Sums are followed with no rest, which is the hardest case.
void check_value_flow(const auto& flow, Native::Name actor,
                      std::span<const Payment<>> touched, auto&& report) {
  const Payment<>& own = flow.own().payment;
  for (const Payment<>& p : touched) {
    const spec::StandingChange<> change =
        p == own ? flow.own() : flow.change_of(p);
    report("refinement", "other-payments-stay",
           flow.other_payment_stays(change));
    check_choice(flow, change, at_level("atomic", report));
  }
  report("refinement", "refines-abstract", flow.refines_abstract({}));
  for (const bool chosen : {false, true}) {
    for (const auto n : {actor, own.payer, own.payee}) {
      report("atomic", "refines-atomic", flow.refines_atomic(chosen, n, {}));
    }
  }
}

/// That an accepted step refines all three machines above the concrete one.
void check_refinements(const auto& before, const auto& after,
                       const spec::Step<>& step, const spec::Operation& row,
                       std::span<const Payment<>> touched, auto&& report) {
  const spec::IntermediateRun run(before, after, step, row);
  report("refinement", "intermediate-enabled", run.enabled());
  report("refinement", "intermediate-agrees", run.agrees_on(step.actor));
  for (const Payment<>& p : touched) {
    report("refinement", "intermediate-agrees", run.agrees_on(p));
  }
  const spec::AsIntermediate bare_before(before);
  const spec::AsIntermediate bare_after(after);
  const spec::ValueFlow flow(bare_before, bare_after, spec::abstract_op(row),
                             step.actor);
  check_value_flow(flow, step.actor, touched, report);
}

}  // namespace mondex::world
