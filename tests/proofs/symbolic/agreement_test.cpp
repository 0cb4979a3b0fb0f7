// The proofs are about the purse on symbols. This is the evidence that it is
// the purse on machine words.
#include <rapidcheck.h>

#include <limits>
#include <set>
#include "tests/support/catch.hpp"

#include "proofs/counterexample.hpp"
#include "proofs/prover.hpp"
#include "proofs/symbolic/paths.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/postconditions.hpp"
#include "tests/support/property.hpp"

namespace mondex::test {
namespace {

using spec::Op;

/// Small, near the top, or anything: `inRange` alone rarely reaches a limit.
template <class T>
T any_word() {
  const auto small = static_cast<T>(*rc::gen::element(0, 1, 2, 3));
  switch (*rc::gen::element(0, 0, 1, 1, 2)) {
    case 0: return small;
    case 1: return std::numeric_limits<T>::max() - small;
    default: return *rc::gen::resize(100, rc::gen::arbitrary<T>());
  }
}

void randomise(auto& record) {
  proofs::zip(
      []<class T>(T& field) {
        if constexpr (std::is_integral_v<T>) field = any_word<T>();
      },
      record);
}

bool coin() { return *rc::gen::element(false, true); }

/// Any purse at all, within its limits or not.
Purse<> any_purse() {
  Purse<> purse;
  randomise(purse);
  purse.status = static_cast<Status>(*rc::gen::element(0, 1, 2, 3, 4));
  purse.log.size = *rc::gen::element(0U, 0U, 1U, 1U, 2U, 7U, 8U);
  purse.limits.log_capacity = *rc::gen::element(1U, 2U, 8U);
  return purse;
}

/// Often what the purse expects, or that with one field changed.
spec::Step<> any_step_for(const Purse<>& purse, Op op) {
  spec::Step<> step{.op = op};
  randomise(step);
  step.actor = purse.name;
  step.clear.code.size = *rc::gen::element(0U, 1U, 2U, 8U);
  if (coin()) step.start.value = purse.balance;
  if (coin()) step.start.value = purse.limits.max_balance - purse.balance;
  if (coin()) step.clear = {purse.name, purse.log};
  if (coin()) {
    step.payment = purse.payment;
    int field = *rc::gen::element(-1, -1, -1, 0, 1, 2, 3, 4);
    proofs::zip(
        [&](auto& word) {
          word ^= field == 0 ? 1U : 0U;
          --field;
        },
        step.payment);
  }
  return step;
}

proofs::Bool equals(const auto& symbolic, const auto& native) {
  proofs::Bool same = true;
  proofs::zip(
      [&](const auto& symbol, const auto& value) {
        const proofs::Int number(static_cast<std::uint64_t>(value));
        same = all(same, proofs::Int(symbol.term) == number);
      },
      symbolic, native);
  return same;
}

/// One operation, with all its paths followed once and no state assumed.
class SymbolicOp {
 public:
  explicit SymbolicOp(Op op)
      : step_(proofs::any_step(spec::Table{}[op])),
        purse_(proofs::AnyWorld::purse(step_.actor)),
        paths_(proofs::follow_paths(
            [&] {
              return spec::effect_of(proofs::symbolic_rules(), purse_, step_);
            },
            {})) {}

  /// Pins the symbols to these values; blank arguments have no symbols.
  [[nodiscard]] bool gives(const spec::ModelPurse<>& purse,
                           const spec::Step<>& step,
                           const spec::Effect<>& expected) {
    const proofs::Bool given = all(equals(purse_, purse), arguments_are(step));
    const proofs::Bool agrees =
        all(paths_.covered, equals(paths_.effect, expected));
    return solver_.check(all(given, agrees)) == proofs::Answer::sat &&
           solver_.check(all(given, !agrees)) == proofs::Answer::unsat;
  }

 private:
  [[nodiscard]] proofs::Bool arguments_are(const spec::Step<>& step) const {
    proofs::Bool same = true;
    proofs::zip(
        [&](const auto& symbol, const auto& value) {
          const bool blank = symbol.term == proofs::term::number(0);
          same = all(same, any(blank, equals(symbol, value)));
        },
        step_, step);
    return same;
  }

  proofs::Context context_;
  spec::Step<proofs::Symbolic> step_;
  proofs::AnyPurse purse_;
  proofs::Paths paths_;
  proofs::Solver solver_{{}, 60};
};

/// Acceptance, and each refusal that the table allows.
std::set<Refusal> outcomes_of(Op op) {
  std::set<Refusal> outcomes{Refusal::none};
  spec::needs(Purse<>{}, spec::Step<>{.op = op},
              [&](Refusal reason, bool) { outcomes.insert(reason); });
  return outcomes;
}

TEST_CASE("the symbolic and the native purse agree", "[long]") {
  const spec::Operation row = GENERATE(
      filter(&spec::has_postconditions, from_range(spec::kOperations)));
  const Op op = row.op;
  CAPTURE(row.word);
  SymbolicOp symbolic(op);
  std::set<Refusal> seen;
  check_property(3, [&] {
    const Purse<> purse = any_purse();
    const spec::Step<> step = any_step_for(purse, op);
    const auto native = spec::effect_of(RealRules<>{}, purse, step);
    seen.insert(native.refusal);
    RC_ASSERT(symbolic.gives(purse, step, native));
  });
  CHECK(seen == outcomes_of(op));
}

}  // namespace
}  // namespace mondex::test
