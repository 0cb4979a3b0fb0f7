// `mondex issuer reconcile` says what the archived logs show to be owed.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/issuer_common.hpp"
#include "world/text/labels.hpp"

namespace mondex::cli {

struct IssuerReconcileCommand final : Command {
  std::string database;

  void declare(Flags& flags) override { declare_database(flags, database); }

  [[nodiscard]] Exit run() const override;
};

namespace {

std::string list_debts(const issuer::Books& books, Json& report) {
  std::string text;
  books.each_debt([&](Native::Name payer, spec::Wide value) {
    if (value < 0) return;
    report["owed"].push_back(
        {{"payer", std::to_string(payer)}, {"value", sum_json(value)}});
    text += fmt::format("owed to card {}: {}\n", payer, value);
  });
  return text.empty() ? "nothing is owed\n" : text;
}

/// It leaves out the issuer's own payments that their events have settled.
std::string list_records(const issuer::Books& books, Json& report) {
  std::string lost;
  std::string unmatched;
  books.each_record([&](const Message<>& record) {
    const Native::Name name = record.name;
    const Payment<>& p = record.payment;
    if (!books.creditor(p)) return;
    const std::string payment = world::Labels().text(p);
    if (!books.is_lost(p)) {
      report["unmatched"].push_back(
          {{"purse", std::to_string(name)}, {"payment", payment}});
      unmatched += fmt::format("  {}, logged only by its {}\n", payment,
                               name == p.payer ? "payer" : "payee");
    } else if (name == p.payer) {
      report["lost"].push_back(payment);
      lost += fmt::format("  lost: {}, logged by both\n", payment);
    }
  });
  if (books.totals().repaid > 0)
    lost += fmt::format("  repaid so far: {}\n", books.totals().repaid);
  if (unmatched.empty()) return lost;
  return lost + "records that prove no loss yet:\n" + unmatched;
}

}  // namespace

Exit IssuerReconcileCommand::run() const {
  const issuer::Database scheme(database);
  const issuer::Books& books = scheme.books();
  const std::vector<issuer::Evidence> evidence = evidence_in(books);
  Json report{{"issued", sum_json(books.totals().issued)},
              {"circulation", sum_json(books.circulation())},
              {"repaid", sum_json(books.totals().repaid)},
              {"owed", Json::array()},
              {"lost", Json::array()},
              {"unmatched", Json::array()},
              {"evidence", evidence_json(evidence)}};
  std::string text = fmt::format("issued in all: {}\n", books.totals().issued);
  if (books.circulation() != books.totals().issued)
    text += fmt::format("in circulation: {}\n", books.circulation());
  text += list_debts(books, report);
  text += list_records(books, report);
  if (json) {
    print_json(report);
  } else {
    fmt::print("{}{}", text, evidence_text(evidence));
  }
  return evidence.empty() ? Exit::done : Exit::refused;
}

CommandPtr issuer_reconcile_command() {
  return std::make_unique<IssuerReconcileCommand>();
}

}  // namespace mondex::cli
