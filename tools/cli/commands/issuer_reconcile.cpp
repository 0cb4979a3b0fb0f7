// `mondex issuer reconcile` says what the archived logs show to be owed.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/issuer/issuer.hpp"
#include "world/issuer/issuer.hpp"
#include "world/text/labels.hpp"

namespace mondex::cli {

struct IssuerReconcileCommand final : Command {
  std::string database;

  void declare(Flags& flags) override { declare_database(flags, database); }

  [[nodiscard]] Exit run() const override;
};

Exit IssuerReconcileCommand::run() const {
  card::Issuer issuer(database);
  const auto [lost, owed, unmatched] = world::reconcile(issuer.archived());
  spec::Wide issued = 0;
  for (const Purse<>& card : issuer.cards()) issued += card.balance;
  const world::Labels numbers;
  std::string text = fmt::format("issued in all: {}\n{}", issued,
                                 owed.empty() ? "nothing is owed\n" : "");
  Json report{{"issued", fmt::format("{}", issued)},
              {"owed", Json::array()},
              {"lost", Json::array()},
              {"unmatched", Json::array()}};
  for (const auto& [payer, value] : owed) {
    report["owed"].push_back({{"payer", std::to_string(payer)},
                              {"value", fmt::format("{}", value)}});
    text += fmt::format("owed to card {}: {}\n", payer, value);
  }
  for (const Payment<>& p : lost) {
    report["lost"].push_back(numbers.text(p));
    text += fmt::format("  lost: {}, logged by both\n", numbers.text(p));
  }
  if (!unmatched.empty()) text += "records that prove no loss yet:\n";
  for (const auto& [kind, name, p] : unmatched) {
    report["unmatched"].push_back(
        {{"purse", std::to_string(name)}, {"payment", numbers.text(p)}});
    text += fmt::format("  {}, logged only by its {}\n", numbers.text(p),
                        name == p.payer ? "payer" : "payee");
  }
  if (json) {
    print_json(report);
  } else {
    fmt::print("{}", text);
  }
  return Exit::done;
}

CommandPtr issuer_reconcile_command() {
  return std::make_unique<IssuerReconcileCommand>();
}

}  // namespace mondex::cli
