// Everything that is proved. Each function fills one theory.
//
// No formula has a quantifier. A claim about every name and payment is proved
// for an arbitrary one, and the invariants are assumed only at the few points
// that a step involves. Assuming less can lose a proof but never fake one.
#pragma once

#include "proofs/obligations/theory.hpp"
#include "proofs/symbolic/any_world.hpp"
#include "spec/properties/every_invariant.hpp"
#include "spec/protocol.hpp"
#include "spec/refinement/to_abstract_and_atomic.hpp"

namespace mondex::proofs {

using AnyProtocol = spec::Protocol<Symbolic>;

// concrete.cpp
void initial_state(Theory& theory);
void any_state(Theory& theory);
void concrete_step(Theory& theory, const AnyProtocol& protocol,
                   const spec::Operation& row);

// postconditions.cpp
void purse_step(Theory& theory, const AnyProtocol& protocol,
                const spec::Operation& row);
void whole_payment(Theory& theory, const AnyProtocol& protocol);
void payment_equality(Theory& theory);

// intermediate.cpp
void intermediate_initial_state(Theory& theory);
void intermediate_step(Theory& theory, spec::intermediate::Op op);

// abstract.cpp
void abstract_step(Theory& theory, spec::abstract::Op op);
void abstract_sequence(Theory& theory);
void atomic_transfer(Theory& theory);
void finite_sum(Theory& theory);

spec::abstract::Totals<Int> any_totals(const std::string& name);

/// The arbitrary points at which claims are proved.
struct Points {
  Name n = arbitrary<Name>("n");
  AnyPayment p = arbitrary<AnyPayment>("p");

  /// The invariants of the intermediate machine need no other points.
  [[nodiscard]] spec::Points<Symbolic> bare() const { return {{n}, {p}}; }
  [[nodiscard]] spec::Points<Symbolic> all() const {
    return {{n},
            {p},
            {{n, p}},
            {arbitrary<AnyMessage>("m")},
            {arbitrary<AnyClear>("c")}};
  }
};

/// Proves that a step refines the abstract machine, whatever the rest of each
/// sum.
void prove_abstract_refinement(Theory& theory, const auto& flow,
                               const Points& at, auto&& check) {
  const auto rest = any_totals("rest");
  theory.assume(spec::abstract::natural(rest));
  check("other-payments-stay", flow.other_payment_stays(flow.change_of(at.p)));
  check("other-balances-stay", flow.other_balance_stays(at.n));
  check("refines-abstract", flow.refines_abstract(rest));
}

}  // namespace mondex::proofs
