// `mondex issuer show` lists the cards, and all that the issuer has done.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/issuer_common.hpp"
#include "tools/report/replay_formats.hpp"
#include "world/text/labels.hpp"

namespace mondex::cli {

struct IssuerShowCommand final : Command {
  std::string database;

  void declare(Flags& flags) override { declare_database(flags, database); }

  [[nodiscard]] Exit run() const override;
};

namespace {

Json cards_json(const issuer::Books& books) {
  Json list = Json::array();
  for (const auto& [name, card] : books.cards()) {
    list.push_back({{"name", std::to_string(name)},
                    {"issued", std::to_string(card.balance)},
                    {"owed", sum_json(books.owed(name))},
                    {"retired", books.is_retired(name)},
                    {"limits", formats::to_json(card.limits)}});
  }
  return list;
}

Json events_json(const issuer::Books& books) {
  Json list = Json::array();
  for (const issuer::Event& each : books.events()) {
    const bool paid = each.pays_card() || each.pays_issuer();
    list.push_back({{"number", each.number},
                    {"time", each.time},
                    {"kind", word(each.kind)},
                    {"card", std::to_string(each.card)},
                    {"value", sum_json(each.value)},
                    {"state", word(each.state)},
                    {"finished", !each.is_unfinished()},
                    {"payment", paid ? Json(world::Labels().text(each.payment))
                                     : Json()}});
  }
  return list;
}

void print_cards(const issuer::Books& books) {
  for (const auto& [name, card] : books.cards()) {
    const spec::Wide owed = books.owed(name);
    fmt::print("card {}: issued with {}{}{}\n", name, card.balance,
               owed > 0 ? fmt::format(", owed {}", owed) : "",
               books.is_retired(name) ? ", retired" : "");
  }
}

void print_events(const issuer::Books& books) {
  constexpr std::string_view kRow = "{:>5}  {:20}  {:9}  {:>6}  {:>8}  {}{}\n";
  if (books.events().empty()) return;
  fmt::print("\n");
  fmt::print(kRow, "event", "time", "kind", "card", "value", "state", "");
  for (const issuer::Event& each : books.events()) {
    fmt::print(kRow, each.number, each.time, word(each.kind), each.card,
               each.value, word(each.state),
               each.is_unfinished()
                   ? fmt::format("; run its `issuer {}` again to finish",
                                 word(command_of(each.kind)))
                   : "");
  }
}

}  // namespace

Exit IssuerShowCommand::run() const {
  const issuer::Database scheme(database);
  const issuer::Books& books = scheme.books();
  if (json) {
    print_json({{"scheme", fmt::format("{:016X}", scheme.id())},
                {"circulation", sum_json(books.circulation())},
                {"cards", cards_json(books)},
                {"events", events_json(books)}});
    return Exit::done;
  }
  fmt::print("scheme {:016X}, with {} in circulation\n", scheme.id(),
             books.circulation());
  print_cards(books);
  print_events(books);
  return Exit::done;
}

CommandPtr issuer_show_command() {
  return std::make_unique<IssuerShowCommand>();
}

}  // namespace mondex::cli
