#include "spec/properties/invariants.hpp"

#include <functional>
#include <map>
#include <ranges>
#include "tests/support/catch.hpp"

#include "proofs/obligations/obligations.hpp"
#include "proofs/prover.hpp"
#include "props/explore/concrete_checks.hpp"
#include "spec/machines/intermediate.hpp"
#include "tests/support/steps.hpp"
#include "world/lockstep/lockstep.hpp"

namespace mondex::test {
namespace {

using Catch::Matchers::VectorContains;
using spec::ack;
using spec::req;
using spec::val;
using world::World;

/// Two purses that have used one number each, and what has happened to them.
struct State {
  Purse<> alice{kAlice, 10, 1, Status::ea_from, {}, {}, kLimits};
  Purse<> bob{kBob, 0, 1, Status::ea_from, {}, {}, kLimits};
  std::vector<spec::Effect<>> history;

  void send(const Message<>& m) { history.push_back({.sent = m}); }
  void payer_in(Status status) { hold(alice, status); }
  void payee_in(Status status) { hold(bob, status); }
  static void hold(Purse<>& purse, Status status) {
    purse.status = status;
    purse.payment = kPayment;
  }

  [[nodiscard]] World world() const {
    World world;
    for (const auto& effect : history) world.apply(kStranger, effect);
    world.put(alice);
    world.put(bob);
    return world;
  }
};

const Payment<> kFuture{kAlice, kBob, 3, 5, 5};

// clang-format off
const std::map<std::string, std::function<void(State&)>> kRejected{
  {"archive-authentic", [](State& s) {
    s.history.push_back({.archived = spec::result(kStranger, kPayment)}); }},
  {"req-past", [](State& s) { s.send(req(kFuture)); }},
  {"val-past", [](State& s) { s.send(val<Native>({kStranger, kBob})); }},
  {"ack-past", [](State& s) { s.send(ack(kFuture)); }},
  {"from-logged", [](State& s) { s.alice.log.append(kPayment); }},
  {"to-logged", [](State& s) {
    s.bob.log.append(kPayment); s.send(req(kPayment)); s.send(ack(kPayment)); }},
  {"epa-requested", [](State& s) { s.payer_in(Status::epa); }},
  {"epr-fresh", [](State& s) { s.payer_in(Status::epr); s.send(val(kPayment)); }},
  {"epv-open", [](State& s) { s.payee_in(Status::epv); }},
  {"req-tracked", [](State& s) { s.send(req(kPayment)); }},
  {"val-backed", [](State& s) { s.payee_in(Status::epv); s.send(val(kPayment)); }},
  {"result-logged", [](State& s) { s.send(spec::result(kBob, kPayment)); }},
  {"clear-archived", [](State& s) {
    s.history.push_back({.authorised = {kBob, log_of({kPayment})}}); }},
  {"epa-sent", [](State& s) { s.payer_in(Status::epa); s.send(req(kPayment)); }},
  {"in-range", [](State& s) { s.alice.balance = 101; }},
  {"log-own", [](State& s) { s.bob.log.append({kAlice, kStranger}); }},
  {"epr-funded", [](State& s) { s.payer_in(Status::epr); s.alice.balance = 2; }},
  {"epv-past", [](State& s) { s.payee_in(Status::epv); s.bob.next_seq = 0; }},
  {"epa-past", [](State& s) { s.payer_in(Status::epa); s.alice.next_seq = 0; }},
  {"epv-payee", [](State& s) { s.payer_in(Status::epv); }},
  {"epa-payer", [](State& s) { s.payee_in(Status::epa); }},
  {"log-room", [](State& s) {
    s.payer_in(Status::epr); s.alice.log = log_of({kFuture, kFuture}); }},
  {"epv-fits", [](State& s) { s.payee_in(Status::epv); s.bob.balance = 98; }},
  // The intermediate level's.
  {"epr", [](State& s) { s.payer_in(Status::epr); s.alice.log.append(kPayment); }},
  {"epv", [](State& s) {
    s.payee_in(Status::epv); s.send(req(kPayment)); s.bob.log.append(kPayment); }},
  {"epa", [](State& s) { s.payer_in(Status::epa); }},
  {"from-logs", [](State& s) { s.alice.log.append(kPayment); }},
  {"to-logs", [](State& s) { s.bob.log.append(kPayment); }},
};
// clang-format on

/// What the explorer makes of the world, cut into its local states.
bool explorer_accepts(const World& world) {
  props::LocalStates states(2, {});
  std::array<props::LocalDraft, 2> locals{
      {{world.purse(kAlice)}, {world.purse(kBob)}}};
  const auto file = [&](const Message<>& m, const props::Item* item) {
    locals.at(states.filing().place_of(m) - 1).add(item);
  };
  for (const auto& [m, visible] : world.messages()) file(m, states.message(m));
  for (const Message<>& m : world.archive()) file(m, states.record(m));
  for (const auto& [c, visible] : world.clears()) {
    locals.at(c.name - 1).add(states.clear(c));
  }
  props::State state = 0;
  for (const Native::Name n : {kAlice, kBob})
    state = states.with(state, n, states.number(n, locals.at(n - 1)));
  return props::invariants_hold(states.view(state));
}

/// A native world as the prover sees one.
struct Lifted {
  using Domain = proofs::Symbolic;
  const World& world;

  template <template <class> class Record>
  static Record<Domain> lift(const Record<Native>& native) {
    Record<Domain> record;
    proofs::zip(
        [](auto& symbol, const auto& value) {
          symbol.term = proofs::term::number(static_cast<std::uint64_t>(value));
        },
        record, native);
    return record;
  }
  static proofs::Bool among(const auto& wanted, const auto& list) {
    proofs::Bool found = false;
    for (const auto& each : list) {
      found = any(found, spec::same(wanted, lift(each)));
    }
    return found;
  }

  static proofs::Bool authentic(const proofs::Name& n) {
    return any(n == kAlice, n == kBob);
  }
  [[nodiscard]] proofs::AnyPurse purse(const proofs::Name& n) const {
    return choose(n == kAlice, lift(world.purse(kAlice)),
                  lift(world.purse(kBob)));
  }
  [[nodiscard]] proofs::Bool sent(const proofs::AnyMessage& m) const {
    return among(m, std::views::keys(world.messages()));
  }
  [[nodiscard]] proofs::Bool sent(const proofs::AnyClear& c) const {
    return among(c, std::views::keys(world.clears()));
  }
  [[nodiscard]] proofs::Bool visible(const auto& m) const { return sent(m); }
  [[nodiscard]] proofs::Bool archived(const proofs::Name& n,
                                      const proofs::AnyPayment& p) const {
    return among(spec::result(n, p), world.archive());
  }
};

/// Can Z3 find a point at which the world breaks the invariant of this name?
bool prover_rejects(const World& world, const std::string& invariant) {
  const proofs::Context context;
  proofs::Bool holds = true;
  const auto check = [&](const char* name, proofs::Bool truth) {
    if (name == invariant) holds = all(holds, truth);
  };
  spec::for_each_invariant(Lifted{world}, proofs::Points().all(), check, check);
  return proofs::Solver(context.typing, 60).check(!holds) ==
         proofs::Answer::sat;
}

TEST_CASE("each invariant rejects a state, in every engine") {
  const World sound = State{}.world();
  CHECK(world::broken_invariants(sound).empty());
  CHECK(explorer_accepts(sound));
  CHECK_FALSE(prover_rejects(sound, "in-range"));
  for (const auto& [name, damage] : kRejected) {
    CAPTURE(name);
    State state;
    damage(state);
    CHECK_THAT(world::broken_invariants(state.world()), VectorContains(name));
    CHECK_FALSE(explorer_accepts(state.world()));
    CHECK(prover_rejects(state.world(), name));
  }
}

// A World cannot hold the states that these two reject.
TEST_CASE("visible-sent rejects a visible message that nobody sent") {
  struct Haunted {
    static bool visible(const Message<>& /*m*/) { return true; }
    static bool sent(const Message<>& /*m*/) { return false; }
  };
  bool holds = true;
  spec::message_invariants(Haunted{}, req(kPayment),
                           [&](const char*, bool truth) { holds = truth; });
  CHECK_FALSE(holds);
}

TEST_CASE("natural rejects a negative intermediate balance") {
  struct Overdrawn : spec::AsIntermediate<World> {
    static spec::BarePurse<> purse(std::uint64_t /*n*/) { return {-1}; }
  };
  const World world = two_purses();
  std::vector<std::string> broken;
  spec::intermediate::purse_invariants(Overdrawn{spec::AsIntermediate(world)},
                                       kAlice, [&](const char* name, bool ok) {
                                         if (!ok) broken.emplace_back(name);
                                       });
  CHECK(broken == std::vector<std::string>{"natural"});
}

TEST_CASE("no invariant is without such a state") {
  std::set<std::string> covered{"visible-sent", "natural"};
  for (const auto& entry : kRejected) covered.insert(entry.first);
  CHECK(covered == proofs::invariant_names());
}

}  // namespace
}  // namespace mondex::test
