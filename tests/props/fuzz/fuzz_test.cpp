#include "props/fuzz/fuzz.hpp"

#include <rapidcheck.h>

#include <set>
#include "tests/support/catch.hpp"

#include "props/fuzz/attacker.hpp"
#include "props/fuzz/shrink.hpp"
#include "world/scenario/replay.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::props {
namespace {

using world::catalogue;

TEST_CASE("no deep state and no refusal dries up") {
  const Fuzzing result = fuzz(catalogue().rules(""), {.runs = 200});
  CHECK(result.verdict == world::Verdict::holds);
  // Every barrier counts but the two that only a variant can meet.
  CHECK(result.coverage.size() == kDeepStates.size() +
                                      world::every<Refusal>().size() +
                                      world::every<spec::Barrier>().size() - 2);
  for (const auto& row : result.coverage) {
    CAPTURE(row.first);
    CHECK(row.second >= result.runs / 20);
  }
}

TEST_CASE("fuzzing that completes almost no payments is inconclusive") {
  struct Miser final : Rules<> {
    Bool has_funds(const Purse<>& purse, Value value) const override {
      return value == 31337 && Rules::has_funds(purse, value);
    }
  } const miser;
  FuzzOptions options{.runs = 100, .checks = world::Checks::accounting};
  const Fuzzing result = fuzz(miser, options);
  CHECK(result.verdict == world::Verdict::inconclusive);
  CHECK(result.hardly_pays);
  options.steps = 3;
  CHECK(fuzz(miser, options).verdict == world::Verdict::holds);
}

TEST_CASE("threads change nothing in what fuzzing finds") {
  const Rules<>& rules = catalogue().rules(GENERATE("", "saturating-seq"));
  const auto with = [&](unsigned threads) {
    const Fuzzing result =
        fuzz(rules, {.runs = 900, .steps = 40, .threads = threads});
    return std::tuple(result.verdict, result.runs, result.steps,
                      result.coverage,
                      result.trace ? write_scenario(*result.trace) : "");
  };
  CHECK((with(1) == with(3)));
}

TEST_CASE("runs reach crowds, strangers, value 0 and the ends of each word") {
  std::set<std::string> seen;
  const auto runs = hostile_runs(catalogue().rules(""), 0, 100);
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const world::Replay run = replay(catalogue().rules(""), runs(seed).value());
    if (run.first.size() == kMaxFuzzPurses) seen.insert("a crowd");
    for (const world::Scene& scene : run.scenes) {
      const Payment<>& p = scene.sent.payment;
      const bool paid = scene.sent.kind == Kind::ack;
      if (paid && p.value == 0) seen.insert("nothing paid");
      if (paid && p.value > INT64_MAX) seen.insert("a fortune paid");
      if (paid && p.payee_seq > UINT32_MAX - 9) seen.insert("a late number");
      if (paid && scene.actor.balance == UINT64_MAX)
        seen.insert("a full purse");
      if (scene.sent.kind == Kind::req && !run.first.contains(p.payer)) {
        seen.insert("a stranger asked");
      }
      if (scene.actor.log.size == kLogSlots) seen.insert("the longest log");
    }
  }
  CAPTURE(seen);
  CHECK(seen.size() == 7);
}

TEST_CASE("checking what a step touched misses nothing that a sweep finds") {
  for (const auto& variant : catalogue().entries()) {
    const auto runs = hostile_runs(*variant.rules, 3, 50);
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      CAPTURE(variant.name, seed);
      const world::Scenario run = runs(seed).value();
      world::Lockstep lockstep(*variant.rules, initial_world(run));
      for (const world::Line& line : run.lines) {
        const std::vector<std::string> broken = lockstep.step(line.step).broken;
        for (const std::string& name : broken_invariants(lockstep.world())) {
          CAPTURE(name, broken);
          CHECK(std::ranges::any_of(broken, [&](const std::string& each) {
            return each.ends_with("/" + name);
          }));
        }
        if (!broken.empty()) break;
      }
    }
  }
}

TEST_CASE("a run reads back from its file as it was written") {
  const auto runs = hostile_runs(catalogue().rules(""), 0, 60);
  CHECK(rc::check([&] {
    const std::string file =
        write_scenario(runs(*rc::gen::arbitrary<std::uint64_t>()).value());
    RC_ASSERT(write_scenario(world::parse_scenario(file, "run")) == file);
  }));
}

world::Scenario shrunk(const Rules<>& rules, std::uint64_t seed) {
  const Fuzzing result = fuzz(rules, {.seed = seed});
  REQUIRE(result.trace);
  return result.trace.value_or(world::Scenario{});
}

TEST_CASE("amounts shrink to the threshold of a fault") {
  struct Cautious final : Rules<> {
    Bool has_funds(const Purse<>& purse, Value value) const override {
      return value <= 1000 && Rules::has_funds(purse, value);
    }
  } const cautious;
  const world::Scenario run = shrunk(cautious, GENERATE(1U, 2U, 3U));
  CHECK(run.lines.back().step.start.value == 1001);
  CHECK(run.limits.max_balance == 1001);
}

TEST_CASE("an increase shrinks to the threshold of a fault") {
  struct Slow final : Rules<> {
    Reply<> increase(Purse<>& purse, Seq amount) const override {
      if (amount > 500) return {Refusal::seq_exhausted};
      return Rules::increase(purse, amount);
    }
  } const slow;
  CHECK(shrunk(slow, 1).lines.back().step.number == 501);
}

TEST_CASE("a run is simpler with two of its names merged") {
  const auto run =
      world::parse_scenario("purse a 0\npurse b 0\na abort\nb abort", "run");
  CHECK(rc::seq::any(simpler_runs(catalogue().rules(""), run),
                     [](const world::Scenario& each) {
                       return each.lines.size() == 2 &&
                              each.balances.size() == 1;
                     }));
}

}  // namespace
}  // namespace mondex::props
