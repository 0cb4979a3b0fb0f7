// The page is fixed, apart from one block of JSON. Its script puts that on the
// screen as text nodes, so nothing from a user's file can become markup.
#include "tools/report/page.hpp"

#include <nlohmann/json.hpp>

#include "page_template.hpp"
#include "tools/report/replay_formats.hpp"

namespace mondex::report {
namespace {

using formats::Json;

Json totals(const world::TotalsText& sums) {
  return {sums.in_purses, sums.in_transit, sums.lost};
}

Json step(const world::Replay& replay, const world::Scene& scene) {
  Json arrows = Json::array();
  for (const auto& [from, to, label] : formats::arrows(replay, scene)) {
    arrows.push_back({{"from", from}, {"to", to}, {"label", label}});
  }
  return {{"action", scene.action},
          {"arrows", arrows},
          {"refused", !scene.refusal.empty()},
          {"outcome", formats::outcome(scene)},
          {"alarms", formats::alarms(scene)},
          {"actor", scene.step.actor},
          {"purse", formats::to_json(replay.labels, scene.actor)},
          {"totals", totals(scene.totals)}};
}

Json to_json(const Run& run) {
  const world::Replay& replay = run.replay;
  Json purses = Json::array();
  for (const auto& [n, purse] : replay.first) {
    purses.push_back(
        {{"lane", n}, {"purse", formats::to_json(replay.labels, purse)}});
  }
  Json steps = Json::array();
  for (const auto& scene : replay.scenes) steps.push_back(step(replay, scene));
  return {{"title", run.title},
          {"lanes", formats::lanes(replay)},
          {"purses", purses},
          {"totals", totals(replay.first_totals)},
          {"alarms", replay.first_faults},
          {"steps", std::move(steps)}};
}

}  // namespace

std::string page(const std::string& title, const Json& findings,
                 const std::vector<Run>& runs) {
  Json data{{"title", title}, {"findings", findings}, {"runs", Json::array()}};
  for (const Run& run : runs) data["runs"].push_back(to_json(run));

  constexpr std::string_view kSlot = "{{data}}";
  const std::size_t slot = kTemplate.find(kSlot);
  std::string html(kTemplate.substr(0, slot));
  for (const char c :
       data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    // With every < escaped, nothing in the data can end its script element.
    html += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  }
  return html.append(kTemplate.substr(slot + kSlot.size()));
}

}  // namespace mondex::report
