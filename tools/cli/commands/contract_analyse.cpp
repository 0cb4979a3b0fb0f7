// `mondex contract analyse` finds conflicting and superfluous clauses.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "props/contract/analyse.hpp"
#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/contract_common.hpp"
#include "tools/cli/progress.hpp"

namespace mondex::cli {

struct ContractAnalyseCommand final : Command {
  std::string contract_file;

  void declare(Flags& flags) override {
    declare_contract(flags, contract_file);
  }

  [[nodiscard]] Exit run() const override;
};

Exit ContractAnalyseCommand::run() const {
  Lines left_out;
  spec::contract::Contract contract = read_clauses(contract_file, left_out);
  const props::Analysis analysis = [&] {
    props::Budget budget;
    stop_cleanly();
    const ProgressWatch watch(budget);
    return props::analyse(contract, budget);
  }();
  Json details{{"conflicts", Json::array()},
               {"superfluous", Json::array()},
               {"needed", Json::array()}};
  std::string text;
  for (const auto& [clauses, steps, when] : analysis.conflicts) {
    details["conflicts"].push_back(
        {{"clauses", clauses}, {"steps", steps}, {"when", when}});
    text += fmt::format(
        "CONFLICT in {}: no step keeps {} {}{}\n", listed(clauses, ""),
        clauses.size() == 1 ? "it" : "them",
        steps.empty() ? "at the start" : "after " + listed(steps, ""),
        when.empty() ? "" : ", when " + when);
  }
  for (const auto& [clause, superfluous, witness] : analysis.needs) {
    details[superfluous ? "superfluous" : "needed"].push_back(
        {{"name", clause}, {superfluous ? "beside" : "steps", witness}});
    text += superfluous
                ? fmt::format("{} is SUPERFLUOUS beside {}\n", clause,
                              listed(witness, "nothing: it cannot fail"))
                : fmt::format("{} is needed: it alone can fail after {}\n",
                              clause, listed(witness, "no steps"));
  }
  if (!json) fmt::print("{}", text);
  return conclude(
      json, verdict_of(!analysis.conflicts.empty(), analysis.cut_off),
      fmt::format("{} and {}{}", counted(analysis.conflicts.size(), "conflict"),
                  counted(details["superfluous"].size(), "superfluous clause"),
                  analysis.cut_off.empty()
                      ? ""
                      : " before it stopped: " + analysis.cut_off),
      left_out, details);
}

CommandPtr contract_analyse_command() {
  return std::make_unique<ContractAnalyseCommand>();
}

}  // namespace mondex::cli
