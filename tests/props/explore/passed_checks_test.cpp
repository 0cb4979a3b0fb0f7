// The memory of passed checks must never pass what the full check would fail.
#include <random>
#include <unordered_set>

#include "props/explore/concrete_model.hpp"
#include "tests/support/catch.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::props {
namespace {

/// Judges states and their steps both ways, with one model, so that what it has
/// remembered of the earlier ones bears on the later.
class BothWays {
 public:
  BothWays(const Rules<>& rules, const world::Bounds& bounds,
           world::Checks checks)
      : model_(rules, bounds, checks, false),
        purses_(bounds.purses),
        states_{model_.initial()} {}

  /// It goes on past violations, where a faulty purse may have no end.
  void visit_reachable(std::size_t most) {
    std::unordered_set<State> seen{states_[0]};
    for (std::size_t i = 0; i < states_.size(); ++i) {
      for (const Edge& edge : judge(states_[i])) {
        if (states_.size() < most && seen.insert(edge.to).second)
          states_.push_back(edge.to);
      }
    }
  }

  /// Each of these takes one purse from another reachable state, first with
  /// what it has sent and then without. Most break an invariant, in ways that
  /// no variant does.
  void visit_mixtures(std::size_t count) {
    std::mt19937 random(1);
    while (count-- > 0) {
      const State most = states_[random() % states_.size()];
      const State other = states_[random() % states_.size()];
      const Name n = 1 + random() % purses_;
      LocalDraft local = model_.view(other).local(n).draft();
      judge(model_.with_local(most, n, local));
      local.items = model_.view(most).local(n).draft().items;
      judge(model_.with_local(most, n, local));
    }
  }

  [[nodiscard]] std::size_t states() const { return states_.size(); }

  std::size_t differences = 0;
  std::size_t bad_states = 0;
  std::size_t bad_steps = 0;

 private:
  using Expansion = std::tuple<Marks, std::vector<State>, Tally>;

  /// What a search sees, which takes plain steps by a way of its own.
  Expansion expansion_of(State state) {
    Expansion found;
    auto& [marks, states, fired] = found;
    const Hint none = 0;
    Successors next;
    model_.expand_leanly({{&state, 1}, {&none, 1}, {&marks, 1}}, next, fired);
    for (const Successor each : next.all()) states.push_back(each.state);
    return found;
  }

  std::vector<Edge> judge(State state) {
    model_.check_in_full(false);
    const Expansion quickly = expansion_of(state);
    const bool quickly_bad = model_.is_bad(state);
    const std::vector<Edge> quick = model_.steps_from(state);
    model_.check_in_full(true);
    const bool bad = model_.is_bad(state);
    std::vector<Edge> full = model_.steps_from(state);
    if (bad != quickly_bad || quickly != expansion_of(state) ||
        !std::ranges::equal(quick, full, {}, &Edge::marks, &Edge::marks) ||
        !std::ranges::equal(quick, full, {}, &Edge::to, &Edge::to)) {
      ++differences;
    }
    bad_states += bad ? 1 : 0;
    for (const Edge& edge : full)
      bad_steps += (edge.marks & kBadStep) != 0 ? 1 : 0;
    return full;
  }

  ConcreteModel model_;
  std::uint32_t purses_;
  std::vector<State> states_;
};

const std::array<world::Bounds, 4> kSmallWorlds{{{2, 1, 1, 1, 2, true},
                                                 {2, 2, 1, 1, 2, false},
                                                 {2, 2, 2, 1, 1, true},
                                                 {3, 1, 1, 1, 1, true}}};

TEST_CASE("remembered checks agree with full ones for every variant",
          "[long]") {
  const auto checks = GENERATE(world::Checks::all, world::Checks::safety);
  for (const auto& variant : world::catalogue().entries()) {
    for (const world::Bounds& bounds : kSmallWorlds) {
      CAPTURE(variant.name, bounds.flags());
      BothWays both(*variant.rules, bounds, checks);
      both.visit_reachable(20'000);
      both.visit_mixtures(1000);
      CHECK(both.differences == 0);
    }
  }
}

TEST_CASE("remembered checks agree with full ones in unreachable states") {
  const world::Bounds bounds = GENERATE(world::Bounds{2, 2, 1, 1, 2, true},
                                        world::Bounds{3, 2, 1, 1, 1, false},
                                        world::Bounds{4, 1, 1, 1, 1, false});
  BothWays both(world::catalogue().rules(""), bounds, world::Checks::all);
  both.visit_reachable(200'000);
  CHECK(both.states() < 200'000);
  CHECK(both.bad_states + both.bad_steps == 0);
  both.visit_mixtures(60'000);
  CHECK(both.differences == 0);
  CHECK(both.bad_states > 1000);
  CHECK(both.bad_steps > 1000);
}

}  // namespace
}  // namespace mondex::props
