#include "world/lockstep/lockstep.hpp"

#include "tests/support/catch.hpp"

#include "tests/support/steps.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::test {
namespace {

using Catch::Matchers::VectorContains;
using spec::Barrier;
using world::Lockstep;

const std::vector<Step> kUntilVal{start_from(kPayment), start_to(kPayment),
                                  give(kAlice, Op::req, kPayment)};

void accept(Lockstep& run, const std::vector<Step>& steps) {
  for (const Step& step : steps) {
    const world::Outcome outcome = run.step(step);
    REQUIRE(outcome.effect.accepted());
    REQUIRE(outcome.broken.empty());
  }
}

std::string totals(const Lockstep& run) {
  const auto [in_purses, in_transit, lost] = run.totals();
  return in_purses + " " + in_transit + " " + lost;
}

TEST_CASE("value stays lost through the issuer's whole cycle") {
  Lockstep run(kRules, two_purses());
  accept(run, kUntilVal);
  CHECK(totals(run) == "7 3 0");
  const Step authorise = give(kBob, Op::authorise, log_of({kPayment}));
  accept(run, {give(kBob, Op::read, 0)});
  CHECK(totals(run) == "7 0 3");
  CHECK(run.step(authorise).effect.barrier == Barrier::not_archived);
  accept(run, {give(kBob, Op::archive, kPayment), authorise,
               give(kBob, Op::clear, log_of({kPayment}))});
  CHECK(totals(run) == "7 0 3");
  CHECK(run.world().purse(kBob).log.size == 0);
}

TEST_CASE("only a visible message reaches a purse") {
  Lockstep run(kRules, two_purses());
  const Step val = give(kBob, Op::val, kPayment);
  CHECK(run.step(val).effect.barrier == Barrier::forged);
  CHECK(run.step(give(kStranger, Op::abort)).effect.barrier ==
        Barrier::stranger);
  accept(run, kUntilVal);
  accept(run, {{.op = Op::lose, .lost = spec::val(kPayment)}});
  CHECK(run.step(val).effect.barrier == Barrier::lost);
  accept(run, {give(kAlice, Op::resend), val});
  CHECK(totals(run) == "10 0 0");
}

TEST_CASE("every level notices a purse that credits twice the value") {
  struct Doubles final : Rules<> {
    Reply<> val(Purse<>& purse, Payment<> p) const override {
      purse.balance += p.value;
      return Rules::val(purse, p);
    }
  } const doubles;
  Lockstep run(doubles, two_purses());
  accept(run, kUntilVal);
  const world::Outcome outcome = run.step(give(kBob, Op::val, kPayment));
  CHECK(outcome.created == 1);
  for (const std::string name :
       {"totals/val/no-value-creation", "refinement/val/intermediate-agrees",
        "refinement/val/refines-abstract", "atomic/val/refines-atomic"}) {
    CHECK_THAT(outcome.broken, VectorContains(name));
  }
}

TEST_CASE("a counter that goes back breaks payments that the step ignores") {
  struct Rewinds final : Rules<> {
    Reply<> increase(Purse<>& purse, Seq /*amount*/) const override {
      purse.next_seq = 0;
      return {};
    }
  } const rewinds;
  Lockstep run(rewinds, two_purses());
  accept(run, kUntilVal);
  accept(run, {give(kBob, Op::val, kPayment)});
  CHECK_THAT(run.step(give(kBob, Op::increase, 1)).broken,
             VectorContains<std::string>("concrete/increase/ack-past"));
}

TEST_CASE("a faulty purse is not blamed on the intermediate machine") {
  struct Forgets final : Rules<> {
    Bool must_log(const Purse<>&) const override { return false; }
  } const forgets;
  Lockstep run(forgets, two_purses());
  accept(run, kUntilVal);
  const auto broken = run.step(give(kBob, Op::abort)).broken;
  CHECK_THAT(broken,
             VectorContains<std::string>("refinement/abort/req-tracked"));
  for (const std::string& name : broken) {
    CHECK_FALSE(name.starts_with("intermediate/"));
  }
}

world::Scene last_scene(const Rules<>& rules, const std::string& steps) {
  const std::string file = "purse a 5\npurse b 0\n" + steps;
  return replay(rules, world::parse_scenario(file, "run")).scenes.back();
}

TEST_CASE("a replay does not repeat a purse's false excuse") {
  struct Mean final : Rules<> {
    Bool has_funds(const Purse<>&, Value) const override { return false; }
  } const mean;
  CHECK(last_scene(mean, "a startFrom b 6 0").cause ==
        "the value is above the balance");
  CHECK(last_scene(mean, "a startFrom b 5 0").cause ==
        "the protocol gives no such cause here");
}

TEST_CASE("a replay says that a log overflows") {
  struct Roomy final : Rules<> {
    Bool has_log_room(const Purse<>&) const override { return true; }
  } const roomy;
  std::string steps;
  for (std::size_t i = 0; i <= kLogSlots; ++i)
    steps += "b startTo a 1 0\nb abort\n";
  CHECK(last_scene(roomy, steps).changes == "epv -> eaFrom; the log overflows");
}

}  // namespace
}  // namespace mondex::test
