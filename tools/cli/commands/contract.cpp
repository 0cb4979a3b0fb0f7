// `contract check`, `analyse` and `monitor`: the three that read rules.
#include "tools/cli/commands/contract.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "props/contract/analyse.hpp"
#include "props/contract/check.hpp"
#include "props/contract/machine.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/trace.hpp"
#include "tools/io/text_file.hpp"
#include "world/contract/audit.hpp"
#include "world/errors.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::cli {
namespace {

namespace contract = spec::contract;
using contract::Contract;
using props::ClauseResult;
using props::Outcome;
using world::Verdict;
using Lines = std::vector<std::string>;

Contract read_rules(const std::string& file) {
  try {
    return contract::parse_contract(
        io::read_text(file, contract::kMaxRulesBytes));
  } catch (const contract::Error& error) {
    throw world::BadInput(file + ":" + error.what());
  }
}

/// For the commands that look only at the clauses in force from the start.
Contract read_clauses(const std::string& file, Lines& left_out) {
  Contract rules = read_rules(file);
  const std::vector<contract::Id> standing = rules.standing_clauses();
  if (standing.empty())
    throw world::BadInput(
        file + " has no clause about runs that is in force from the start");
  for (contract::Id item = 0; item < rules.items.size(); ++item) {
    if (std::ranges::count(standing, item) == 0)
      left_out.push_back(rules.names[item]);
  }
  return rules;
}

std::string listed(const Lines& lines, const char* otherwise) {
  return lines.empty() ? otherwise : fmt::to_string(fmt::join(lines, ", "));
}

Exit conclude(bool json, Verdict verdict, const std::string& summary,
              const Lines& left_out, const Json& details) {
  Json report{
      {"verdict", word(verdict)}, {"summary", summary}, {"left_out", left_out}};
  report.update(details);
  if (json) {
    print_json(report);
  } else {
    if (!left_out.empty())
      fmt::print("left to `contract monitor`: {}\n", listed(left_out, ""));
    fmt::print("\n{}: {}\n", word(verdict), summary);
  }
  return exit_status(verdict);
}

Verdict verdict_of(Outcome outcome) {
  if (outcome == Outcome::holds) return Verdict::holds;
  return outcome == Outcome::inconclusive ? Verdict::inconclusive
                                          : Verdict::violated;
}

Verdict verdict_of(bool found_fault, const std::string& cut_off) {
  if (found_fault) return Verdict::violated;
  return cut_off.empty() ? Verdict::holds : Verdict::inconclusive;
}

void print(const ClauseResult& result) {
  fmt::print("{}: {}", result.name, word(result.outcome));
  if (!result.payment.empty()) fmt::print(" for {}", result.payment);
  if (!result.why.empty()) fmt::print(": {}", result.why);
  if (verdict_of(result.outcome) == Verdict::violated) {
    fmt::print(result.steps.empty() ? fmt::runtime(" at the start")
                                    : fmt::runtime(" after\n    {}"),
               fmt::join(result.steps, "\n    "));
  }
  fmt::print("\n");
}

Lines unchecked_in(const Contract& rules) {
  Lines names;
  for (contract::Id item = 0; item < rules.items.size(); ++item) {
    const contract::Item& each = rules.items[item];
    if (!each.power && rules.clauses.needs_model(each.clause))
      names.push_back(rules.names[item]);
  }
  return names;
}

}  // namespace

Exit ContractCheckCommand::run() const {
  if (!model.empty() && (has_bounds || !variant.empty() || !trace.empty())) {
    throw world::BadInput(
        "--model takes the place of the purse, so it takes none of the purse's "
        "flags");
  }
  if (!trace.empty()) io::check_writable(trace);
  Lines left_out;
  Contract contract = read_clauses(rules, left_out);
  std::vector<world::Bounds> worlds{bounds};
  if (!has_bounds)
    worlds.assign(world::kDefaultBounds.begin(), world::kDefaultBounds.end());
  const std::vector<ClauseResult> results = [&] {
    props::Budget watched = budget;
    const ProgressWatch watch(watched);
    if (model.empty())
      return check_on_purse(contract, world::catalogue().rules(variant), worlds,
                            watched);
    return check_on_model(contract,
                          io::read_text(model, props::kMaxMachineBytes), model,
                          watched);
  }();

  Verdict verdict = Verdict::holds;
  Json details{{"clauses", Json::array()}};
  for (const ClauseResult& result : results) {
    verdict = worst(verdict, verdict_of(result.outcome));
    details["clauses"].push_back({{"name", result.name},
                                  {"outcome", word(result.outcome)},
                                  {"why", result.why},
                                  {"steps", result.steps},
                                  {"payment", result.payment}});
    if (!json) print(result);
    if (!result.scenario || details.contains("trace")) continue;
    const Trace saved = Trace::save(*result.scenario, variant, trace);
    saved.add_to(details);
    if (!json) fmt::print("  To see it again: {}\n", saved.command);
  }
  Lines flags(worlds.size());
  std::ranges::transform(worlds, flags.begin(), &world::Bounds::flags);
  const auto alike = static_cast<std::size_t>(
      std::ranges::count_if(results, [&](const ClauseResult& result) {
        return verdict_of(result.outcome) == verdict;
      }));
  const std::string scope =
      model.empty()
          ? fmt::format("for the payments of\n  {}", fmt::join(flags, "\n  "))
          : "on the runs of " + model;
  return conclude(json, verdict,
                  fmt::format("{} of {}, {}", alike,
                              counted(results.size(), "clause"), scope),
                  left_out, details);
}

Exit ContractAnalyseCommand::run() const {
  Lines left_out;
  Contract contract = read_clauses(rules, left_out);
  const props::Analysis analysis = [&] {
    props::Budget budget;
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

Exit ContractMonitorCommand::run() const {
  constexpr std::array kKinds = {"violated", "refused", "unmet"};
  Contract contract = read_rules(rules);
  const std::string text = io::read_text(log, world::kMaxLogBytes);
  const bool scenario = world::is_scenario(text);
  if (!scenario && !variant.empty())
    throw world::BadInput("--variant needs a scenario, not a log of actions");
  if (scenario && text.size() > world::kMaxScenarioBytes)
    throw world::BadInput(log + " is a scenario of more than 32 MiB");
  const world::Audit audit =
      scenario ? audit_scenario(contract, enforcement,
                                world::catalogue().rules(variant),
                                world::parse_scenario(text, log))
               : world::audit_log(contract, enforcement, text, log);
  const Verdict verdict = verdict_of(!audit.findings.empty(), audit.cut_off);
  const Lines unchecked = unchecked_in(contract);
  Json findings = Json::array();
  for (const auto& [kind, step, line, what, payment] : audit.findings) {
    const char* name = kKinds.at(static_cast<std::size_t>(kind));
    findings.push_back({{"kind", name},
                        {"step", step},
                        {"line", line},
                        {"what", what},
                        {"payment", payment}});
    const std::string where = kind == world::Finding::Kind::unmet
                                  ? "at the end"
                                  : fmt::format("step {}, line {}", step, line);
    if (!json)
      fmt::print("{}: {} {}{}\n", where, name, what,
                 payment.empty() ? "" : " for " + payment);
  }
  if (json) {
    print_json({{"verdict", word(verdict)},
                {"outcome", audit.outcome()},
                {"steps", audit.steps},
                {"findings", findings},
                {"cut_off", audit.cut_off},
                {"unchecked", unchecked}});
    return exit_status(verdict);
  }
  if (!audit.cut_off.empty())
    fmt::print("stopped at step {}: {}\n", audit.steps, audit.cut_off);
  if (!unchecked.empty())
    fmt::print("unchecked without a model: the permissions in {}\n",
               listed(unchecked, ""));
  if (audit.outcome() == "violated") {
    fmt::print("violated: first at step {}\n", audit.findings[0].step);
  } else {
    fmt::print("{}: after {}\n", audit.outcome(), counted(audit.steps, "step"));
  }
  return exit_status(verdict);
}

}  // namespace mondex::cli
