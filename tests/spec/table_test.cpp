// Every engine follows the table: our own, and one with a row added.
#include "spec/table.hpp"

#include <rapidcheck.h>

#include <set>

#include "proofs/prover.hpp"
#include "proofs/symbolic/fields.hpp"
#include "props/conformance/suite.hpp"
#include "props/explore/explore.hpp"
#include "props/fuzz/attacker.hpp"
#include "tests/support/cards.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/steps.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::test {
namespace {

using Words = std::set<std::string>;

Words words_of(const spec::Table& table, auto&& wanted) {
  Words words;
  for (const spec::Operation& row : table.operations) {
    if (wanted(row)) words.emplace(row.word);
  }
  return words;
}

Words all_words(const spec::Table& table) {
  return words_of(table, [](const spec::Operation&) { return true; });
}

Words nonzero(const props::RunCounts& counts) {
  Words words;
  for (const auto& [word, count] : counts) {
    if (count != 0) words.insert(word);
  }
  return words;
}

/// Our table, and an operation that only an idle purse accepts.
template <class D>
spec::Protocol<D> with_ping(const Rules<D>& rules) {
  static const std::vector<spec::Operation> kRows = [] {
    std::vector rows(spec::kOperations.begin(), spec::kOperations.end());
    rows.push_back({Op::first_added, "ping", spec::Performer::purse});
    return rows;
  }();
  static const spec::AddedRule<D> kPing = [](Purse<D>& purse, const auto&) {
    return Reply<D>{spec::idle(purse) ? Refusal::none : Refusal::unexpected};
  };
  spec::Protocol<D> protocol(rules);
  protocol.table.operations = kRows;
  protocol.added = {&kPing, 1};
  return protocol;
}

TEST_CASE("the prover shows that every row can succeed") {
  const auto protocol = with_ping(proofs::symbolic_rules());
  Words proved;
  for (const proofs::Obligation& each :
       prove_on_symbols(protocol, {.only = "concrete/*/can-succeed"})
           .obligations) {
    if (each.verdict == world::Verdict::holds) proved.insert(each.operation());
  }
  CHECK(proved == all_words(protocol.table));
  CHECK(proved.contains("ping"));
}

TEST_CASE("the explorer fires every row but lose") {
  const auto protocol = with_ping(kRules);
  const auto result = props::explore(protocol, {.log_capacity = 1}, {});
  CHECK(result.verdict == world::Verdict::holds);
  Words fired = nonzero(result.fired);
  fired.insert("lose");
  CHECK(fired == all_words(protocol.table));
}

TEST_CASE("the fuzzer has every row accepted") {
  const auto protocol = with_ping(kRules);
  const props::Fuzzing result = props::fuzz(protocol, {.runs = 50});
  CHECK(result.verdict == world::Verdict::holds);
  CHECK(nonzero(result.accepted) == all_words(protocol.table));
}

TEST_CASE("every row is written, read back and replayed") {
  const auto protocol = with_ping(kRules);
  const auto runs = props::hostile_runs(protocol, 3, 200);
  Words replayed;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const std::string file = write_scenario(runs(seed).value());
    const auto read = world::parse_scenario(file, "run", protocol.table);
    CHECK(write_scenario(read) == file);
    for (const world::Scene& scene : world::replay(protocol, read).scenes) {
      if (scene.refusal.empty())
        replayed.emplace(read.labels.word(scene.step.op));
    }
  }
  CHECK(replayed == all_words(protocol.table));
}

TEST_CASE("the conformance suite has a card accept every row of a purse") {
  Words accepted;
  for (const auto& test : props::conformance_suite(kKey)) {
    for (const std::string& goal : test.goals) {
      if (goal.ends_with(": accepted"))
        accepted.insert(goal.substr(0, goal.find(' ')));
    }
  }
  CHECK(accepted == words_of({}, [](const spec::Operation& row) {
          return row.by == spec::Performer::purse;
        }));
}

TEST_CASE(
    "a message of an unknown kind is sealed as nothing, and goes nowhere") {
  const Message<> odd{Kind{5}, 0, kPayment};
  Apdu sealed;
  seal(odd, kKey, sealed);
  CHECK_FALSE(is_sealed(sealed.bytes(), Purpose::clear, kKey));
  CHECK_FALSE(spec::Table{}.delivery(odd, kAlice));
}

}  // namespace
}  // namespace mondex::test
