#include "proofs/prover.hpp"
#include "proofs/symbolic/agreement.hpp"
#include "tests/support/catch.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::proofs {
namespace {

const std::set<std::uint64_t> kNoLiterals;

TEST_CASE("each purse that is built in is the same in both domains") {
  std::vector<std::string_view> names{""};
  for (const auto& entry : world::catalogue().entries())
    names.push_back(entry.name);
  for (const std::string_view name : names) {
    CAPTURE(name);
    CHECK_NOTHROW(require_agreement(
        {world::catalogue().rules(name), symbolic_rules(name), kNoLiterals},
        1));
  }
}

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
  CHECK_THROWS_WITH(
      require_agreement({native, symbolic_rules(), kNoLiterals}, 1),
      Catch::Matchers::StartsWith("the rule for val does one thing"));
}

}  // namespace
}  // namespace mondex::proofs
