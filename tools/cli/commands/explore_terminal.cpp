#include "tools/cli/commands/explore_terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "props/terminal/model.hpp"
#include "tools/cli/progress.hpp"
#include "tools/variants/variant.hpp"

namespace mondex::cli {
namespace {

using world::Verdict;

props::TerminalCheck check_setting(const Rules<>& rules, unsigned retries,
                                   props::Budget budget,
                                   const props::TerminalSetting& setting) {
  const ProgressWatch watch(budget);
  const auto make = [](const world::Order& order) {
    return std::make_unique<world::Terminal>(order);
  };
  return check_terminal(rules, make, setting,
                        static_cast<std::uint8_t>(retries), budget);
}

std::string summary(const props::TerminalCheck& last, unsigned retries) {
  if (last.verdict == Verdict::violated) {
    return fmt::format("{}, after {}", last.broken,
                       counted(last.steps.size(), "step"));
  }
  if (last.verdict == Verdict::inconclusive) return how_far(last.statistics);
  return fmt::format(
      "{}; with --retries {}, {} resumes and queues of {} frames",
      fmt::join(props::kTerminalProperties, ", "), retries, props::kResumes,
      props::kQueueFrames);
}

}  // namespace

Exit explore_terminal(const std::string& variant, unsigned retries,
                      const props::Budget& budget, bool json) {
  const Rules<>& rules = variants::find_for_card(variant);
  props::TerminalCheck last;
  Json settings = Json::array();
  std::uint64_t states = 0;
  for (const props::TerminalSetting& setting : props::kTerminalSettings) {
    last = check_setting(rules, retries, budget, setting);
    const props::Statistics& s = last.statistics;
    states += s.states;
    settings.push_back({{"name", setting.name},
                        {"states", s.states},
                        {"can_pay", last.can_pay}});
    if (!json) {
      fmt::print("{:31}{}, depth {}{}\n", setting.name,
                 counted(s.states, "state"), s.depth,
                 last.can_pay ? "; a payment can finish" : "");
    }
    if (last.verdict != Verdict::holds) break;
  }
  if (json) {
    print_json({{"verdict", word(last.verdict)},
                {"summary", summary(last, retries)},
                {"states", states},
                {"settings", settings},
                {"steps_to_violation", last.steps}});
  } else {
    for (const std::string& step : last.steps) fmt::print("  {}\n", step);
    fmt::print("\n{}: {}\n", word(last.verdict), summary(last, retries));
  }
  return exit_status(last.verdict);
}

}  // namespace mondex::cli
