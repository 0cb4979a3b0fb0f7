// `mondex issuer issue` makes a card file.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/issuer_common.hpp"
#include "tools/issuer/issuing.hpp"

namespace mondex::cli {

struct IssuerIssueCommand final : Command {
  std::string database;
  std::string card;
  std::optional<Native::Name> name;
  card::Terms terms;
  std::string id;

  void declare(Flags& flags) override {
    Limits<>& limits = terms.limits;
    declare_database(flags, database);
    flags.path("card", card, "The card file to make").required();
    flags.number("--balance", terms.balance, "Its balance").required();
    flags.number("--name", name, "Its name; default: the least unused");
    flags.number("--max-balance", limits.max_balance, "The most that it holds");
    flags.number("--max-seq", limits.max_seq, "How many payments it can start");
    flags.number("--log-capacity", limits.log_capacity, "Records in its log", 1,
                 kLogSlots);
    const auto set_expiry = [this](const std::string& given) {
      terms.expiry = card::date_in(given);
    };
    flags
        .custom("--expires", set_expiry,
                "Its last day, with per-card keys; default: in three years")
        .placeholder("YYYY-MM-DD");
    declare_id(flags, id);
  }

  [[nodiscard]] bool moves_money() const override { return true; }
  [[nodiscard]] Exit run() const override;
};

Exit IssuerIssueCommand::run() const {
  return advising_a_second_try([&] {
    issuer::Database scheme(database);
    const issuer::Receipt receipt =
        issuer::issue_card(scheme, card, name, terms, id);
    const std::string file =
        id.empty() || !receipt.resumed
            ? card
            : (scheme.folder() / receipt.events.front().file)
                  .lexically_normal()
                  .string();
    Json keys{{"balance", std::to_string(terms.balance)}, {"file", file}};
    std::string text = fmt::format("issued card {} with balance {} as {}",
                                   receipt.card, terms.balance, file);
    if (const auto expiry = scheme.books().expiry(receipt.card)) {
      keys["expires"] = card::date_text(*expiry);
      text += ", good until " + card::date_text(*expiry);
    }
    give_receipt(scheme, receipt, json, keys, text);
  });
}

CommandPtr issuer_issue_command() {
  return std::make_unique<IssuerIssueCommand>();
}

}  // namespace mondex::cli
