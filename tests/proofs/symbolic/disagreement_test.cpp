#include "proofs/prover.hpp"
#include "proofs/symbolic/agreement.hpp"
#include "tests/support/catch.hpp"

namespace mondex::proofs {
namespace {

TEST_CASE("rules that differ between the domains on one path are refused") {
  // Which side of a sum a compiler evaluates first is its own affair, so the
  // difference that this can make is written out here.
  struct CreditsTwice final : Rules<> {
    Reply<> val(Purse<>& purse, Payment<> p) const override {
      const Reply<> reply = Rules::val(purse, p);
      if (reply.refusal == Refusal::none) purse.balance += p.value;
      return reply;
    }
  } const native;
  CHECK_NOTHROW(require_agreement(RealRules<>{}, symbolic_rules(), 1));
  CHECK_THROWS_WITH(
      require_agreement(native, symbolic_rules(), 1),
      Catch::Matchers::StartsWith("the rule for val does one thing"));
}

}  // namespace
}  // namespace mondex::proofs
