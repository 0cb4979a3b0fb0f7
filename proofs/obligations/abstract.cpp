// The two top machines are correct, and the lemma that lets a refinement
// follow one term of a sum.
#include "proofs/counterexample.hpp"
#include "proofs/obligations/obligations.hpp"

namespace mondex::proofs {
namespace {

namespace abstract = spec::abstract;
using Totals = abstract::Totals<Int>;

struct AnyAtomicWorld {
  using Domain = Symbolic;

  static Bool authentic(const Name& n) { return AnyWorld::authentic(n); }
  static spec::atomic::Account<Symbolic> account(const Name& n) {
    return {arbitrary<Int>("account.balance", n),
            arbitrary<Int>("account.lost", n)};
  }
};

void tell_totals(Theory& theory, const Totals& before, const Totals& after) {
  theory.tell = [=](const Solution& solution, Bool /*claim*/) {
    Counterexample shown(solution);
    shown.totals("before", before);
    shown.totals("after", after);
    return shown.lines();
  };
}

}  // namespace

Totals any_totals(const std::string& name) {
  return {arbitrary<Int>(name + ".in_purses"),
          arbitrary<Int>(name + ".in_transit"), arbitrary<Int>(name + ".lost")};
}

void abstract_step(Theory& theory, abstract::Op op) {
  const Totals before = any_totals("before");
  const abstract::Step<Int> step{op, arbitrary<Int>("value"),
                                 arbitrary<Bool>("to_lost")};
  const Totals after = abstract::after(before, step);
  theory.assume(all(natural(before), enabled(before, step)));

  theory.prove("abstract", "natural", natural(after));
  abstract::correct(before, after, theory.proving("abstract"));
  theory.witness("abstract", "can-succeed", step.value > 0);
  tell_totals(theory, before, after);
}

// By induction on a sequence: the empty one is correct, and so is a correct
// one followed by a correct operation.
void abstract_sequence(Theory& theory) {
  const Totals first = any_totals("first");
  const Totals middle = any_totals("middle");
  const Totals last = any_totals("last");
  const auto correct = [](const Totals& a, const Totals& b) {
    Bool both = true;
    abstract::correct(a, b, [&](auto, Bool truth) { both = all(both, truth); });
    return both;
  };
  const Bool premise = all(correct(first, middle), correct(middle, last));

  theory.prove("abstract", "empty", correct(first, first));
  abstract::correct(first, last, theory.proving("abstract", premise));
  theory.witness("abstract", "satisfiable", premise);
  tell_totals(theory, first, last);
}

void atomic_transfer(Theory& theory) {
  const AnyAtomicWorld world;
  const spec::atomic::Transfer<Symbolic> transfer{
      arbitrary<Name>("payer"), arbitrary<Name>("payee"),
      arbitrary<Symbolic::Value>("value"), arbitrary<Bool>("is_lost")};
  theory.assume(spec::atomic::enabled(world, transfer));

  spec::atomic::security(world, transfer, arbitrary<Name>("n"),
                         theory.proving("atomic"));
  theory.witness("atomic", "can-succeed", transfer.value > 0);
}

// Let f and g be sequences of naturals that differ only at k, and F(n), G(n)
// the sums of their first n terms. Once k < n, F(n) = rest + f(k) and
// G(n) = rest + g(k) for one natural `rest`. The proof is by induction on n.
void finite_sum(Theory& theory) {
  const auto at = [](const char* function, Int index) {
    return arbitrary<Int>(function, index);
  };
  const auto k = arbitrary<Int>("k");
  const auto n = arbitrary<Int>("n");
  const auto claim = [&](Int count) {
    const auto rest = [&](const char* sum, const char* term) {
      return at(sum, count) - choose(k < count, at(term, k), Int(0));
    };
    return all(rest("F", "f") == rest("G", "g"), rest("F", "f") >= 0);
  };
  theory.assume(all(k >= 0, n >= 0, at("f", n) >= 0, at("g", n) >= 0));
  theory.assume(any(n == k, at("f", n) == at("g", n)));
  theory.assume(
      all(at("F", 0) == 0, at("F", n + 1) == at("F", n) + at("f", n)));
  theory.assume(
      all(at("G", 0) == 0, at("G", n + 1) == at("G", n) + at("g", n)));

  theory.prove("lemma", "base", claim(0));
  theory.prove("lemma", "step", implies(claim(n), claim(n + 1)));
  theory.witness("lemma", "satisfiable", all(claim(n), k < n));
}

}  // namespace mondex::proofs
