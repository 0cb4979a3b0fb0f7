// `mondex issuer write-off` closes the books on a card that will not come back.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/issuer_common.hpp"
#include "tools/issuer/write_off.hpp"
#include "world/text/labels.hpp"

namespace mondex::cli {

struct IssuerWriteOffCommand final : Command {
  std::string database;
  Native::Name name = 0;
  std::string id;
  issuer::Consent consent;

  void declare(Flags& flags) override {
    declare_database(flags, database);
    flags.number("name", name, "The card's name").default_text("").required();
    declare_id(flags, id);
    flags.toggle("--on-trust", consent.on_trust,
                 "Believe the records of a card that is blocked");
    declare_at_a_loss(flags, consent.at_a_loss);
  }

  [[nodiscard]] bool moves_money() const override { return true; }
  [[nodiscard]] Exit run() const override;
};

namespace {

/// Builds the keys and the lines of the answer side by side.
struct WriteOffAnswer {
  Json keys = Json::object();
  std::string text;

  void add_debts(const issuer::WriteOff& result) {
    Json& list = keys["owed_to_others"] = Json::array();
    for (const auto& [payer, value] : result.owed_to_others) {
      list.push_back(
          {{"payer", std::to_string(payer)}, {"value", sum_json(value)}});
      text +=
          fmt::format("\n  card {} lost a payment to it, and is owed {} in all",
                      payer, value);
    }
  }

  void add_events(const char* key, const std::vector<issuer::Event>& events,
                  const char* meaning) {
    Json& list = keys[key] = Json::array();
    for (const issuer::Event& each : events) {
      list.push_back({{"number", each.number},
                      {"kind", word(each.kind)},
                      {"value", sum_json(each.value)}});
      text += fmt::format("\n  event {}, the {} of {}, {}", each.number,
                          word(each.kind), each.value, meaning);
    }
  }

  void add_records(const issuer::WriteOff& result) {
    Json& list = keys["unmatched"] = Json::array();
    for (const auto& [kind, name, p] : result.unmatched) {
      const std::string payment = world::Labels().text(p);
      list.push_back({{"purse", std::to_string(name)}, {"payment", payment}});
      text +=
          fmt::format("\n  whether {} was lost, which only card {} has logged",
                      payment, name);
    }
  }
};

}  // namespace

Exit IssuerWriteOffCommand::run() const {
  return advising_a_second_try([&] {
    issuer::Database scheme(database);
    const issuer::WriteOff result =
        issuer::write_off(scheme, name, id, consent);
    const bool is_retired = scheme.books().is_retired(name);
    const spec::Wide withheld =
        std::max<spec::Wide>(scheme.books().owed(name), 0);
    WriteOffAnswer answer{
        {{"due", sum_json(result.due)}, {"withheld", sum_json(withheld)}},
        fmt::format("card {} is {}; its holder is due {} for lost payments",
                    name, is_retired ? "retired" : "written off", result.due)};
    if (withheld > 0)
      answer.text += fmt::format(
          "\n  {} more is withheld; {}", withheld,
          scheme.books().is_blocked(name) && !consent.on_trust
              ? "a thief may have forged its records, so that needs --on-trust"
              : "see `issuer reconcile`");
    answer.add_debts(result);
    answer.add_events("unanswered", result.unanswered,
                      "was done, but its answer may not have been seen");
    if (!is_retired)
      answer.text +=
          "\nwhat cannot be known without the card:\n  its balance, which "
          "stays in circulation";
    answer.add_events("unknown", result.unknown,
                      "may or may not have been done");
    answer.add_records(result);
    give_receipt(scheme, result.receipt, json, answer.keys, answer.text);
  });
}

CommandPtr issuer_write_off_command() {
  return std::make_unique<IssuerWriteOffCommand>();
}

}  // namespace mondex::cli
