// `mondex contract check` checks a contract on every run of the purse or a
// model.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/contract_common.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/trace.hpp"
#include "tools/contract/check/check.hpp"
#include "tools/contract/check/machine.hpp"
#include "tools/contract/check/triggers.hpp"
#include "tools/io/text_file.hpp"
#include "tools/variants/variant.hpp"
#include "world/errors.hpp"

namespace mondex::cli {

struct ContractCheckCommand final : Command {
  std::string contract_file;
  std::string model;
  world::Bounds bounds;
  bool has_bounds = false;
  props::Budget budget;
  std::string variant;
  std::string trace;
  double seconds = 0;

  void declare(Flags& flags) override {
    declare_variant(flags, variant);
    declare_contract(flags, contract_file);
    flags.input("--model", model,
                "A transition system to check instead of the purse");
    declare_memory(flags, budget);
    declare_time_limit(flags, seconds);
    declare_trace(flags, trace);
    declare_bounds(flags, bounds, has_bounds);
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

using contract::ClauseResult;
using contract::Outcome;
using world::Verdict;

Verdict clause_verdict(Outcome outcome) {
  if (outcome == Outcome::holds) return Verdict::holds;
  return outcome == Outcome::inconclusive ? Verdict::inconclusive
                                          : Verdict::violated;
}

void print(const ClauseResult& result) {
  fmt::print("{}: {}", result.name, word(result.outcome));
  if (!result.payment.empty()) fmt::print(" for {}", result.payment);
  if (!result.world.empty()) fmt::print(", in the world {},", result.world);
  if (!result.why.empty()) fmt::print(": {}", result.why);
  if (clause_verdict(result.outcome) == Verdict::violated) {
    fmt::print(result.steps.empty() ? fmt::runtime(" at the start")
                                    : fmt::runtime(" after\n    {}"),
               fmt::join(result.steps, "\n    "));
  }
  fmt::print("\n");
}

std::vector<world::Bounds> worlds_of(const ContractCheckCommand& command) {
  if (command.has_bounds) return {command.bounds};
  return {world::kDefaultBounds.begin(), world::kDefaultBounds.end()};
}

std::vector<ClauseResult> check_clauses(const ContractCheckCommand& command,
                                        contract::Contract&& contract,
                                        Lines& notes) {
  const spec::Protocol<> purse =
      variants::find_like_ours(command.variant).native;
  props::Budget budget = command.budget;
  const ProgressWatch watch(budget);
  const std::string model =
      command.model.empty()
          ? ""
          : io::read_text(command.model, contract::kMaxMachineBytes);
  const auto check = [&](contract::Contract& clauses, Lines* slips = nullptr) {
    if (command.model.empty())
      return check_on_purse(clauses, purse, worlds_of(command), budget);
    return check_on_model(clauses, model, io::input_name(command.model), budget,
                          slips);
  };
  stop_cleanly(command.seconds);
  std::vector<ClauseResult> results = check(contract, &notes);
  for (const std::string& name :
       never_triggered(std::move(contract), results, check))
    notes.push_back(name + " has a rule that no run sets off");
  return results;
}

std::string scope(const ContractCheckCommand& command) {
  if (!command.model.empty()) {
    return "on the runs of " + io::input_name(command.model);
  }
  std::string text = "for the payments of";
  for (const world::Bounds& each : worlds_of(command)) {
    text += "\n  " + each.flags();
  }
  return text;
}

}  // namespace

Exit ContractCheckCommand::run() const {
  if (!model.empty() && (has_bounds || !variant.empty() || !trace.empty())) {
    throw world::BadInput(
        "--model takes the place of the purse, so it takes none of the purse's "
        "flags");
  }
  Lines left_out;
  contract::Contract contract = read_clauses(contract_file, left_out);
  Lines notes;
  const std::vector<ClauseResult> results =
      check_clauses(*this, std::move(contract), notes);
  if (!json) print_notes(notes);
  Verdict verdict = Verdict::holds;
  Json details{{"clauses", Json::array()}, {"notes", notes}};
  for (const ClauseResult& result : results) {
    verdict = worst(verdict, clause_verdict(result.outcome));
    details["clauses"].push_back({{"name", result.name},
                                  {"outcome", word(result.outcome)},
                                  {"why", result.why},
                                  {"steps", result.steps},
                                  {"payment", result.payment},
                                  {"world", result.world}});
    if (!json) print(result);
    if (!result.scenario || details.contains("trace")) continue;
    const Trace saved = Trace::save(*result.scenario, variant, trace);
    saved.add_to(details);
    if (!json) fmt::print("  To see it again: {}\n", saved.command);
  }
  const auto alike = static_cast<std::size_t>(
      std::ranges::count_if(results, [&](const ClauseResult& result) {
        return clause_verdict(result.outcome) == verdict;
      }));
  const char* open = verdict == Verdict::inconclusive ? " undecided" : "";
  return conclude(
      json, verdict,
      fmt::format("{} of {}{}, {}", alike, counted(results.size(), "clause"),
                  open, scope(*this)),
      left_out, details);
}

CommandPtr contract_check_command() {
  return std::make_unique<ContractCheckCommand>();
}

}  // namespace mondex::cli
