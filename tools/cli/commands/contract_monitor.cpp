// `mondex contract monitor` audits a log or a scenario against a contract.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/contract_common.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/contract/language/rights.hpp"
#include "tools/contract/monitor/log_monitor.hpp"
#include "tools/contract/monitor/scenario_monitor.hpp"
#include "tools/io/text_file.hpp"
#include "tools/variants/variant.hpp"
#include "world/errors.hpp"

namespace mondex::cli {

struct ContractMonitorCommand final : Command {
  using Enforcement = contract::Enforcement;

  std::string contract_file;
  std::string log;
  Enforcement enforcement = Enforcement::history;
  std::string variant;
  std::string left_file;

  void declare(Flags& flags) override {
    declare_variant(flags, variant);
    declare_contract(flags, contract_file);
    flags.input("log", log, "A log of actions, or a scenario").required();
    flags.choice("--enforcement", enforcement,
                 "How rights pay for uses; default: history",
                 {{"offline", Enforcement::offline},
                  {"online", Enforcement::online},
                  {"history", Enforcement::history}});
    flags.output("--left", left_file,
                 "Write what is left of the contract after the log");
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

using contract::Contract;

Lines unchecked_in(const Contract& contract) {
  Lines names;
  for (contract::Id item = 0; item < contract.items.size(); ++item) {
    const contract::Item& each = contract.items[item];
    if (!each.power && contract.clauses.needs_model(each.clause))
      names.push_back(contract.names[item]);
  }
  return names;
}

contract::Audit audit_file(const ContractMonitorCommand& command,
                           Contract& contract) {
  const std::string name = io::input_name(command.log);
  const std::string text = io::read_text(command.log, contract::kMaxLogBytes);
  if (!contract::is_scenario(text)) {
    if (!command.variant.empty()) {
      throw world::BadInput("--variant needs a scenario, not a log of actions");
    }
    std::string left;
    contract::Audit audit =
        contract::audit_log(contract, command.enforcement, text, name,
                            command.left_file.empty() ? nullptr : &left);
    if (!left.empty()) io::write_text(command.left_file, left);
    return audit;
  }
  if (!command.left_file.empty()) {
    throw world::BadInput(
        "--left needs a log of actions, since a scenario leaves a contract for "
        "each payment");
  }
  if (text.size() > world::kMaxScenarioBytes) {
    throw world::BadInput(name + " is a scenario of more than 32 MiB");
  }
  const spec::Protocol<> purse =
      variants::find_like_ours(command.variant).native;
  return audit_scenario(contract, command.enforcement, purse,
                        world::parse_scenario(text, name, purse.table));
}

const char* kind_name(contract::Finding::Kind kind) {
  constexpr std::array kNames = {"violated", "refused", "unmet"};
  return kNames.at(static_cast<std::size_t>(kind));
}

Json findings_json(const contract::Audit& audit) {
  Json findings = Json::array();
  for (const auto& [kind, step, line, what, payment] : audit.findings) {
    findings.push_back({{"kind", kind_name(kind)},
                        {"step", step},
                        {"line", line},
                        {"what", what},
                        {"payment", payment}});
  }
  return findings;
}

void print_audit(const contract::Audit& audit, const Lines& unchecked) {
  for (const auto& [kind, step, line, what, payment] : audit.findings) {
    const std::string where = kind == contract::Finding::Kind::unmet
                                  ? "at the end"
                                  : fmt::format("step {}, line {}", step, line);
    fmt::print("{}: {} {}{}\n", where, kind_name(kind), what,
               payment.empty() ? "" : " for " + payment);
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
}

}  // namespace

Exit ContractMonitorCommand::run() const {
  Contract contract = read_contract(contract_file);
  const contract::Audit audit = audit_file(*this, contract);
  const world::Verdict verdict =
      verdict_of(!audit.findings.empty(), audit.cut_off);
  const Lines unchecked = unchecked_in(contract);
  if (!left_file.empty() && !audit.cut_off.empty())
    fmt::print(stderr, "--left wrote nothing, since the audit stopped early\n");
  if (json) {
    print_json({{"verdict", word(verdict)},
                {"outcome", audit.outcome()},
                {"steps", audit.steps},
                {"findings", findings_json(audit)},
                {"cut_off", audit.cut_off},
                {"unchecked", unchecked}});
  } else {
    print_audit(audit, unchecked);
  }
  return exit_status(verdict);
}

CommandPtr contract_monitor_command() {
  return std::make_unique<ContractMonitorCommand>();
}

}  // namespace mondex::cli
