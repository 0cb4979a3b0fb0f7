// `mondex contract analyse` finds conflicting, impossible and superfluous
// clauses.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/contract_common.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/progress.hpp"
#include "tools/contract/analysis/analyse.hpp"

namespace mondex::cli {

struct ContractAnalyseCommand final : Command {
  std::string contract_file;
  double seconds = 60;

  void declare(Flags& flags) override {
    declare_contract(flags, contract_file);
    declare_time_limit(flags, seconds);
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

using contract::Analysis;

std::string why_needed(const contract::Need& need) {
  Lines denials;
  for (const auto& [what, after] : need.denials) {
    denials.push_back(fmt::format(
        "{} is false {}", what,
        after == 0 ? "at the start" : "after " + counted(after, "step")));
  }
  return fmt::format("it alone can fail after {}{}",
                     listed(need.steps, "no steps"),
                     denials.empty() ? "" : ", if " + listed(denials, ""));
}

void print_analysis(const Analysis& analysis) {
  for (const auto& [clauses, steps, when] : analysis.conflicts) {
    fmt::print("CONFLICT in {}: no step keeps {} {}{}\n", listed(clauses, ""),
               clauses.size() == 1 ? "it" : "them",
               steps.empty() ? "at the start" : "after " + listed(steps, ""),
               when.empty() ? "" : ", when " + when);
  }
  for (const Lines& clauses : analysis.impossible) {
    fmt::print("IMPOSSIBLE: no run that ends keeps {}{}\n", listed(clauses, ""),
               clauses.size() == 1 ? "" : " together");
  }
  for (const contract::Need& need : analysis.needs) {
    if (need.superfluous) {
      fmt::print("{} is SUPERFLUOUS beside {}\n", need.clause,
                 listed(need.beside, "nothing: it cannot fail"));
    } else {
      fmt::print("{} is needed: {}\n", need.clause, why_needed(need));
    }
  }
}

Json analysis_json(const Analysis& analysis) {
  Json details;
  for (const char* key : {"conflicts", "impossible", "superfluous", "needed"})
    details[key] = Json::array();
  for (const auto& [clauses, steps, when] : analysis.conflicts) {
    details["conflicts"].push_back(
        {{"clauses", clauses}, {"steps", steps}, {"when", when}});
  }
  for (const Lines& clauses : analysis.impossible)
    details["impossible"].push_back({{"clauses", clauses}});
  for (const auto& [clause, superfluous, beside, steps, denials] :
       analysis.needs) {
    if (superfluous) {
      details["superfluous"].push_back({{"name", clause}, {"beside", beside}});
      continue;
    }
    Json denied = Json::array();
    for (const auto& [what, after] : denials)
      denied.push_back({{"what", what}, {"after", after}});
    details["needed"].push_back(
        {{"name", clause}, {"steps", steps}, {"denied", denied}});
  }
  return details;
}

std::string analysis_summary(const Analysis& analysis) {
  const auto superfluous = static_cast<std::size_t>(
      std::ranges::count_if(analysis.needs, &contract::Need::superfluous));
  return fmt::format(
      "{}{} and {}{}", counted(analysis.conflicts.size(), "conflict"),
      analysis.impossible.empty()
          ? ""
          : ", " + counted(analysis.impossible.size(), "impossible set"),
      counted(superfluous, "superfluous clause"),
      analysis.cut_off.empty() ? ""
                               : " before it stopped: " + analysis.cut_off);
}

}  // namespace

Exit ContractAnalyseCommand::run() const {
  Lines left_out;
  contract::Contract contract = read_clauses(contract_file, left_out);
  stop_cleanly(seconds);
  const Analysis analysis = contract::analyse(contract);
  if (!json) print_analysis(analysis);
  const bool faulty =
      !analysis.conflicts.empty() || !analysis.impossible.empty();
  return conclude(json, verdict_of(faulty, analysis.cut_off),
                  analysis_summary(analysis), left_out,
                  analysis_json(analysis));
}

CommandPtr contract_analyse_command() {
  return std::make_unique<ContractAnalyseCommand>();
}

}  // namespace mondex::cli
