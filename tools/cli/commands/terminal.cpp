#include "tools/cli/commands/terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "props/terminal/model.hpp"
#include "tools/cli/progress.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::cli {
namespace {

using world::Verdict;

props::TerminalCheck check(const AnyExploreCommand& command,
                           const props::TerminalSetting& setting) {
  props::Budget budget = command.options.budget;
  const ProgressWatch watch(budget);
  const auto make = [](const world::Order& order) {
    return std::make_unique<world::Terminal>(order);
  };
  return check_terminal(world::catalogue().rules(command.variant), make,
                        setting, static_cast<std::uint8_t>(command.retries),
                        budget);
}

std::string summary(const props::TerminalCheck& last, unsigned retries) {
  if (last.verdict == Verdict::violated) {
    return fmt::format("{}, after {}", last.broken,
                       counted(last.steps.size(), "step"));
  }
  if (last.verdict == Verdict::inconclusive) return last.statistics.cut_off;
  return fmt::format(
      "{}; with --retries {}, {} resumes and queues of {} frames",
      fmt::join(props::kTerminalProperties, ", "), retries, props::kResumes,
      props::kQueueFrames);
}

}  // namespace

Exit AnyExploreCommand::run() const {
  if (!terminal) return ExploreCommand::run();
  props::TerminalCheck last;
  Json settings = Json::array();
  std::uint64_t states = 0;
  for (const props::TerminalSetting& setting : props::kTerminalSettings) {
    last = check(*this, setting);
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

Exit EstimateCommand::run() const {
  props::EstimateOptions asked = options;
  asked.retries = static_cast<std::uint8_t>(retries);
  Json report{{"loss", options.loss},
              {"retries", retries},
              {"runs", options.runs},
              {"seed", std::to_string(options.seed)},
              {"confidence", 0.95}};
  for (const auto& [outcome, count, chance, low, high] :
       props::estimate(asked)) {
    report[outcome] = {
        {"count", count}, {"estimate", chance}, {"low", low}, {"high", high}};
    std::string words = outcome;
    std::ranges::replace(words, '_', ' ');
    if (!json)
      fmt::print("{:22}{:.4f}   from {:.4f} to {:.4f}\n", words, chance, low,
                 high);
  }
  if (json) {
    print_json(report);
  } else {
    fmt::print(
        "\n95% intervals, from {} with --loss {} --retries {} --seed {}\n",
        counted(options.runs, "payment"), options.loss, retries, options.seed);
  }
  return Exit::done;
}

}  // namespace mondex::cli
