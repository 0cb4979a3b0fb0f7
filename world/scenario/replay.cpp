#include "world/scenario/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mondex::world {
namespace {

/// A failed expectation begins with its line, and has spaces.
bool is_property(const std::string& fault) {
  return fault.find(' ') == std::string::npos;
}

bool breaks_a_property(const Scene& scene) {
  return std::ranges::any_of(scene.faults, is_property);
}

std::string first_property(const Scene& scene) {
  return *std::ranges::find_if(scene.faults, is_property);
}

}  // namespace

std::vector<std::string> Replay::faults() const {
  std::vector<std::string> all = first_faults;
  for (const Scene& scene : scenes) {
    all.insert(all.end(), scene.faults.begin(), scene.faults.end());
  }
  return all;
}

std::size_t Replay::worst_step() const {
  const auto first_that = [&](const auto& test) {
    const auto found = std::ranges::find_if(scenes, test);
    return found == scenes.end() ? 0 : found - scenes.begin() + 1;
  };
  const auto first_harm = [&](Harm::Breaks breaks) {
    return first_that([&](const Scene& each) {
      return each.harm && each.harm->breaks == breaks;
    });
  };
  for (const auto number :
       {first_harm(Harm::Breaks::no_creation),
        first_harm(Harm::Breaks::another_claim),
        first_harm(Harm::Breaks::totals), first_that(breaks_a_property),
        first_that([](const Scene& each) { return !each.faults.empty(); })}) {
    if (number != 0) return static_cast<std::size_t>(number);
  }
  return 0;
}

std::vector<std::string> Replay::explanation() const {
  constexpr std::size_t kMaxDepartures = 3;
  const std::size_t worst = worst_step();
  if (worst == 0) return {};
  const Scene& scene = scenes[worst - 1];
  std::vector<std::string> lines;
  if (const std::optional<Harm>& harm = scene.harm) {
    lines = {fmt::format("{} at step {}: {}.", harm->what, worst, harm->sums),
             harm->who + "." +
                 (harm->in_all.empty() ? "" : " " + harm->in_all + ".")};
  } else if (breaks_a_property(scene)) {
    lines = {fmt::format(
        "No money is created or vanishes in this run, but step {} breaks {}.",
        worst, first_property(scene))};
  } else {
    return {};
  }
  // The departures that are nearest to the harm are its likeliest causes.
  const std::size_t told = lines.size();
  for (std::size_t i = worst; i > 0 && lines.size() < told + kMaxDepartures;
       --i) {
    if (scenes[i - 1].departure.empty()) continue;
    lines.insert(lines.begin() + static_cast<std::ptrdiff_t>(told),
                 fmt::format("At step {}, {}", i, scenes[i - 1].departure));
  }
  return lines;
}

bool ends_as_expected(const spec::Protocol<>& protocol, Scenario scenario) {
  Player player(protocol, scenario, Checks::all);
  for (const Line& line : scenario.lines) player.play(line);
  return player.check(scenario.last_expectations(), "").empty();
}

Replay opening(const spec::Protocol<>& protocol, const Scenario& scenario,
               const Player& player) {
  const World& world = player.run().world();
  Replay result{scenario.labels, world.purses(), player.run().totals(), {}};
  if (!protocol.table.stands_alone)
    result.first_faults = broken_invariants(world);
  for (const auto& faults : {broken_at_first(protocol, world),
                             player.check(scenario.expectations, "")}) {
    std::ranges::copy(faults, back_inserter(result.first_faults));
  }
  result.last = world.purses();
  result.stolen = scenario.stolen;
  return result;
}

Replay replay(const spec::Protocol<>& protocol, const Scenario& scenario,
              Checks checks) {
  Player player(protocol, scenario, checks);
  Replay result = opening(protocol, scenario, player);
  result.scenes.reserve(scenario.lines.size());
  for (const Line& line : scenario.lines) {
    result.scenes.push_back(player.play(line));
  }
  result.last = player.run().world().purses();
  return result;
}

}  // namespace mondex::world
