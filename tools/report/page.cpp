#include "tools/report/page.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report_files.hpp"
#include "tools/report/docs.hpp"
#include "tools/report/html.hpp"
#include "tools/report/replay_formats.hpp"
#include "world/errors.hpp"

namespace mondex::report {
namespace {

using formats::Json;

Json totals(const world::TotalsText& sums) {
  return {sums.in_purses, sums.in_transit, sums.lost};
}

/// Updates `known`, and returns the fields in which it was not as `now`.
Json changes_to(Json& known, const Json& now) {
  Json changed;
  for (const auto& [field, value] : now.items()) {
    if (known[field] != value) changed[field] = known[field] = value;
  }
  return changed;
}

Json step(const world::Replay& replay, const world::Scene& scene,
          std::map<Native::Name, Json>& purses) {
  Json arrows = Json::array();
  for (const auto& [from, to, label] : formats::arrows(replay, scene)) {
    arrows.push_back({{"from", from}, {"to", to}, {"label", label}});
  }
  Json entry{{"action", scene.action},
             {"arrows", arrows},
             {"outcome", formats::outcome(scene)},
             {"alarms", formats::alarms(scene)},
             {"actor", scene.step.actor},
             {"totals", totals(scene.totals)}};
  if (!scene.refusal.empty()) entry["refused"] = true;
  if (!scene.departure.empty()) entry["departure"] = scene.departure;
  if (const auto purse = purses.find(scene.step.actor); purse != purses.end()) {
    entry["purse"] =
        changes_to(purse->second, formats::to_json(replay.labels, scene.actor));
  }
  return entry;
}

/// The sentence for each lane, from the glossary.
Json roles_of(const world::Replay& replay) {
  const Json words = glossary()["Words"];
  Json roles{words["terminal"]};
  for (const auto& [name, label] : replay.labels.by_name()) {
    const char* other = replay.stolen.contains(name) ? "stolen" : "stranger";
    roles.push_back(words[replay.first.contains(name) ? "purse" : other]);
  }
  roles.push_back(words["issuer"]);
  return roles;
}

Json to_json(const Run& run) {
  const world::Replay& replay = run.replay;
  std::map<Native::Name, Json> purses;
  Json first = Json::array();
  for (const auto& [name, purse] : replay.first) {
    purses[name] = formats::to_json(replay.labels, purse);
    first.push_back({{"name", name}, {"purse", purses[name]}});
  }
  Json entry{{"title", run.title},
             {"limits", world::text(run.limits)},
             {"names", names_of(run.names)},
             {"lanes", formats::lanes(replay)},
             {"roles", roles_of(replay)},
             {"purses", first},
             {"totals", totals(replay.first_totals)},
             {"alarms", replay.first_faults},
             {"broken", replay.faults()},
             {"explanation", replay.explanation()},
             {"worst_step", replay.worst_step()}};
  Json& steps = entry["steps"] = Json::array();
  for (const auto& scene : replay.scenes)
    steps.push_back(step(replay, scene, purses));
  return entry;
}

}  // namespace

Run::Run(std::string heading, const spec::Protocol<>& protocol,
         const world::Scenario& scenario, world::Checks checks)
    : title(std::move(heading)),
      names(scenario.labels),
      limits(scenario.limits) {
  if (scenario.lines.size() > kMaxPageSteps) {
    throw world::BadInput(fmt::format(
        "a page holds at most {} steps, and this run has {}; the other formats "
        "have no such limit",
        kMaxPageSteps, scenario.lines.size()));
  }
  replay = world::replay(protocol, with_marked_names(scenario), checks);
}

std::string page(const std::string& title, const Json& findings,
                 const std::vector<Run>& runs) {
  Json data{{"title", title}, {"findings", findings}, {"runs", Json::array()}};
  data.update(limits_of_proofs());
  for (const Run& run : runs) data["runs"].push_back(to_json(run));
  return html(std::move(data), findings["own_words"], files::kReport);
}

}  // namespace mondex::report
