#include "props/explore/explore.hpp"

#include <deque>
#include <numeric>
#include <set>
#include "tests/support/catch.hpp"

#include "props/explore/concrete_checks.hpp"
#include "props/explore/symmetry.hpp"
#include "spec/machines/concrete.hpp"
#include "tests/support/steps.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::test {
namespace {

using world::Bounds;
using world::Verdict;
using world::World;

// A plain search of whole worlds, with nothing packed or remembered.

std::vector<Step> steps_in(const World& world, const Bounds& bounds) {
  std::vector<Step> steps;
  for (std::uint64_t n = 1; n <= bounds.purses; ++n) {
    std::vector<Payment<>> archive;
    for (const Message<>& m : world.archive()) {
      if (m.name == n) archive.push_back(m.payment);
    }
    std::ranges::copy(bounds.unprotected_steps({}, n), back_inserter(steps));
    std::ranges::copy(bounds.authorisations(n, archive), back_inserter(steps));
    for (const auto& [m, visible] : world.messages()) {
      const auto step = spec::Table{}.delivery(m, n);
      if (step && step->actor == n) steps.push_back(*step);
    }
    for (const auto& [c, visible] : world.clears()) {
      steps.push_back({.op = Op::clear, .actor = n, .clear = c});
    }
  }
  return steps;
}

/// The world in words, which are the same for equal worlds.
std::set<std::string> words_of(const World& world,
                               const world::Labels& labels) {
  std::set<std::string> words;
  for (const auto& [n, purse] : world.purses()) {
    words.insert(labels.text(n) + labels.text(purse));
  }
  for (const auto& [m, visible] : world.messages())
    words.insert(labels.text(m));
  for (const auto& m : world.archive()) words.insert("kept " + labels.text(m));
  for (const auto& [c, visible] : world.clears()) {
    std::set<std::string> code;
    for (const Payment<>& p : records(c.code)) code.insert(labels.text(p));
    words.insert(
        std::accumulate(code.begin(), code.end(), labels.text(c.name)));
  }
  return words;
}

struct Count {
  std::uint64_t states = 0;
  std::uint64_t steps = 0;
};

Count plain_search(const Rules<>& rules, const Bounds& bounds, bool symmetry) {
  std::vector<world::Labels> labelings(1);
  for (const auto& rename : props::renamings(symmetry ? bounds.purses : 1)) {
    labelings.emplace_back();
    for (std::uint64_t n = 1; n <= bounds.purses; ++n) {
      labelings.back().add(n, std::to_string(rename(n)));
    }
  }
  std::set<std::set<std::string>> seen;
  std::deque<World> queue;
  const auto reach = [&](const World& world) {
    auto least = words_of(world, labelings[0]);
    for (const auto& labels : std::span(labelings).subspan(1)) {
      least = std::min(least, words_of(world, labels));
    }
    if (seen.insert(least).second) queue.push_back(world);
  };
  World first;
  for (std::uint64_t n = 1; n <= bounds.purses; ++n) {
    first.put(bounds.initial_purse(n));
  }
  std::uint64_t steps = 0;
  for (reach(first); !queue.empty(); queue.pop_front()) {
    for (const Step& step : steps_in(queue.front(), bounds)) {
      const auto effect = spec::perform(rules, queue.front(), step);
      if (!effect.accepted()) continue;
      World next = queue.front();
      next.apply(step.actor, effect);
      reach(next);
      ++steps;
    }
  }
  return {seen.size(), steps};
}

void compare(const Rules<>& rules, const Bounds& bounds,
             const props::ExploreOptions& options) {
  CAPTURE(bounds.flags(), options.symmetry);
  const Count plain = plain_search(rules, bounds, options.symmetry);
  const props::Exploration fast = props::explore(rules, bounds, options);
  CHECK(fast.verdict == Verdict::holds);
  CHECK(fast.statistics.states == plain.states);
  CHECK(fast.statistics.steps() == plain.steps);
}

TEST_CASE("a plain search finds the same states and steps") {
  const Bounds bounds =
      GENERATE(Bounds{2, 1, 1, 1, 2, true}, Bounds{2, 2, 1, 1, 2, false},
               Bounds{2, 2, 1, 1, 1, true}, Bounds{3, 1, 1, 1, 1, false},
               Bounds{2, 1, 3, 2, 1, true, 3}, Bounds{2, 2, 1, 0, 1, false, 1});
  compare(kRules, bounds, {.symmetry = GENERATE(false, true)});
}

TEST_CASE("a plain search agrees beyond the messages that are remembered",
          "[long]") {
  compare(kRules, {2, 1, 44, 44, 1, false}, {});
}

TEST_CASE("a message is in the ether once, whoever sent it") {
  // Payers send reqs too. They take none, so that accounting still holds.
  struct NeverPays final : Rules<> {
    Reply<> resend(Purse<>& purse) const override {
      if (purse.status != Status::epr) return Rules::resend(purse);
      return send(Kind::req, purse.payment);
    }
    Reply<> req(Purse<>&, Payment<>) const override {
      return {Refusal::unexpected};
    }
  } const never_pays;
  compare(never_pays, {2, 2, 1, 1, 1, false},
          {.checks = world::Checks::accounting});
}

TEST_CASE("a violation is a shortest run, which replay reproduces") {
  struct Doubles final : Rules<> {
    Reply<> val(Purse<>& purse, Payment<> p) const override {
      const Reply<> reply = Rules::val(purse, p);
      if (reply.refusal == Refusal::none && p.payee_seq == 1) ++purse.balance;
      return reply;
    }
  } const doubles;
  const props::ExploreOptions options{
      .checks = GENERATE(world::Checks::all, world::Checks::accounting),
      .symmetry = GENERATE(false, true),
      .budget = {.threads = GENERATE(1U, 3U)}};
  const auto result = props::explore(doubles, {3, 2, 1, 1, 2, false}, options);
  REQUIRE(result.verdict == Verdict::violated);
  CHECK(result.violation.size() == 5);

  const auto saved = world::parse_scenario(
      write_scenario(result.trace.value_or(world::Scenario{})), "trace");
  CHECK(world::replay(doubles, saved).scenes.back().created == 1);
  CHECK(world::replay(kRules, saved).verdict() == Verdict::holds);
}

TEST_CASE("states that differ only in a spare slot of the log are not merged") {
  // A refused resend leaves a mark, and a later credit loses a unit by it.
  struct Marking final : Rules<> {
    Reply<> resend(Purse<>& purse) const override {
      if (purse.status == Status::epr) purse.log.records.set(7, purse.payment);
      return Rules::resend(purse);
    }
    Reply<> val(Purse<>& purse, Payment<> p) const override {
      const Reply<> reply = Rules::val(purse, p);
      if (reply.refusal == Refusal::none)
        purse.balance -= purse.log.records.get(7).value;
      return reply;
    }
  } const marking;
  const auto result =
      props::explore(marking, {}, {.symmetry = GENERATE(false, true)});
  CHECK(result.violation.size() == 6);
}

TEST_CASE("the explorer reads one past the end of a full log") {
  struct OffByOne final : Rules<> {
    Reply<> read(Purse<>& purse, Count index) const override {
      if (index == 2 && purse.log.size == 2) purse.balance = 0;
      return Rules::read(purse, index);
    }
  } const off_by_one;
  CHECK(props::explore(off_by_one, {.log_capacity = 2}, {}).trace.has_value());
}

TEST_CASE("the explorer checks steps that are refused") {
  struct Picky final : Rules<> {
    Bool ack_matches(const Purse<>&, const Payment<>&) const override {
      return false;
    }
  } const picky;
  const auto result = props::explore(picky, {}, {});
  CHECK(result.violation.size() == 5);
}

TEST_CASE("the abstract machine reaches every split of its total") {
  const auto result = props::explore(kRules, {.max_value = 2, .balance = 10},
                                     {.level = props::Level::abstract});
  CHECK(result.statistics.states == 21 * 22 / 2);
}

TEST_CASE("symmetry at the intermediate level pairs up the states") {
  const auto states = [](bool symmetry) {
    const auto result = props::explore(
        kRules, {.max_seq = 1},
        {.level = props::Level::intermediate, .symmetry = symmetry});
    CHECK(result.verdict == Verdict::holds);
    return result.statistics.states;
  };
  CHECK(states(true) < states(false));
  CHECK(states(true) * 2 > states(false));
}

TEST_CASE("the explorer checks refinement as well as the postconditions") {
  // An abort that leaves the purse in epr breaks no invariant.
  props::LocalStates locals(2, {});
  const auto with_alice = [&](const Purse<>& alice) {
    const props::LocalId bob =
        locals.number(kBob, {Bounds{}.initial_purse(kBob)});
    return locals.view(locals.with(locals.number(kAlice, {alice}), kBob, bob));
  };
  Purse<> alice = Bounds{}.initial_purse(kAlice);
  const props::PackedView idle = with_alice(alice);
  alice.status = Status::epr;
  alice.payment = {kAlice, kBob, 1, 0, 0};
  const props::PackedView before = with_alice(alice);
  const auto refines = [&](const props::PackedView& after) {
    return props::step_refines(before, after, {Op::abort, kAlice},
                               spec::Table{}[Op::abort], {});
  };
  CHECK(refines(idle));
  CHECK_FALSE(refines(before));
}

TEST_CASE("the explorer finds a step that breaks no invariant") {
  struct NeverAborts final : Rules<> {
    Reply<> abort(Purse<>& purse) const override {
      return purse.status == Status::epr ? Reply<>{} : Rules::abort(purse);
    }
  } const rules;
  const auto result = props::explore(rules, {}, {});
  REQUIRE(result.verdict == Verdict::violated);
  const auto run = result.trace.value_or(world::Scenario{});
  CHECK(world::replay(rules, run).faults() ==
        std::vector<std::string>{"purse/abort/status-as-asked",
                                 "purse/abort/holds-as-asked",
                                 "refinement/abort/intermediate-agrees"});
}

TEST_CASE("a bad state is reported even if its successors are too large") {
  struct Mints final : Rules<> {
    Reply<> val(Purse<>& purse, Payment<> p) const override {
      if (purse.balance > 2) throw world::Inconclusive("too large");
      const Reply<> reply = Rules::val(purse, p);
      if (reply.refusal == Refusal::none) purse.balance += 2;
      return reply;
    }
  } const rules;
  // With all checks, the step into the bad state would end the search first.
  const auto result =
      props::explore(rules, {}, {.checks = world::Checks::accounting});
  CHECK(result.verdict == Verdict::violated);
  CHECK(result.statistics.cut_off.empty());
}

}  // namespace
}  // namespace mondex::test
