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
  std::string format = "text";

  void declare(Flags& flags) override {
    declare_database(flags, database);
    flags
        .word("--format", format,
              "csv gives just the events, for a spreadsheet", {"text", "csv"})
        .excludes("--json");
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

Json cards_json(const issuer::Books& books) {
  Json list = Json::array();
  books.each_card([&](const Purse<>& card) {
    list.push_back({{"name", std::to_string(card.name)},
                    {"issued", std::to_string(card.balance)},
                    {"owed", sum_json(books.owed(card.name))},
                    {"retired", books.is_retired(card.name)},
                    {"written_off", books.is_written_off(card.name)},
                    {"blocked", books.is_blocked(card.name)},
                    {"limits", formats::to_json(card.limits)}});
    if (const auto expiry = books.expiry(card.name))
      list.back()["expires"] = card::date_text(*expiry);
  });
  return list;
}

/// It is empty if the event has none.
std::string payment_of(const issuer::Event& event) {
  const bool paid = event.pays_card() || event.pays_issuer();
  return paid ? world::Labels().text(event.payment) : "";
}

Json events_json(const issuer::Books& books) {
  const auto or_null = [](const std::string& text) {
    return text.empty() ? Json() : Json(text);
  };
  Json list = Json::array();
  books.each_event([&](const issuer::Event& each) {
    list.push_back({{"number", each.number},
                    {"time", each.time},
                    {"kind", word(each.kind)},
                    {"card", std::to_string(each.card)},
                    {"value", sum_json(each.value)},
                    {"state", word(each.state)},
                    {"finished", !each.is_unfinished()},
                    {"payment", or_null(payment_of(each))},
                    {"id", or_null(each.id)}});
  });
  return list;
}

/// A spreadsheet would run `=A1` and would round `007`, even in quotes. So text
/// that begins with anything but a letter gets an apostrophe first.
std::string csv_text(const std::string& text) {
  if (text.empty()) return text;
  std::string cell =
      std::isalpha(static_cast<unsigned char>(text[0])) != 0 ? "\"" : "\"'";
  for (const char each : text) cell.append(each == '"' ? 2 : 1, each);
  return cell + '"';
}

void print_csv(const issuer::Books& books) {
  fmt::print("number,time,kind,card,value,state,finished,payment,id,file\r\n");
  books.each_event([](const issuer::Event& each) {
    const std::string payment = payment_of(each);
    fmt::print("{},{},{},{},{},{},{},{},{},{}\r\n", each.number, each.time,
               word(each.kind), each.card, each.value, word(each.state),
               !each.is_unfinished(),
               payment.empty() ? "" : '"' + payment + '"', csv_text(each.id),
               csv_text(each.file));
  });
}

void print_cards(const issuer::Books& books) {
  books.each_card([&](const Purse<>& card) {
    const spec::Wide owed = books.owed(card.name);
    const std::optional<keys::Date> expiry = books.expiry(card.name);
    fmt::print("card {}: issued with {}{}{}{}{}{}\n", card.name, card.balance,
               expiry ? ", good until " + card::date_text(*expiry) : "",
               books.is_blocked(card.name) ? ", blocked" : "",
               owed > 0 ? fmt::format(", owed {}", owed) : "",
               books.is_retired(card.name) ? ", retired" : "",
               books.is_written_off(card.name) ? ", written off" : "");
  });
}

void print_events(const issuer::Books& books) {
  constexpr std::string_view kRow = "{:>5}  {:20}  {:9}  {:>6}  {:>8}  {}{}\n";
  if (books.count_of_events() == 0) return;
  fmt::print("\n");
  fmt::print(kRow, "event", "time", "kind", "card", "value", "state", "");
  books.each_event([&](const issuer::Event& each) {
    std::string notes = each.id.empty() ? "" : "; id " + each.id;
    if (each.is_unfinished())
      notes += fmt::format("; run its `issuer {}` again to finish",
                           word(command_to_finish(each)));
    fmt::print(kRow, each.number, each.time, word(each.kind), each.card,
               each.value, word(each.state), notes);
  });
}

}  // namespace

Exit IssuerShowCommand::run() const {
  const issuer::Database scheme(database);
  const issuer::Books& books = scheme.books();
  if (json) {
    print_json({{"scheme", fmt::format("{:016X}", scheme.id())},
                {"keys", word(scheme.keys().keying())},
                {"circulation", sum_json(books.circulation())},
                {"cards", cards_json(books)},
                {"events", events_json(books)}});
    return Exit::done;
  }
  if (format == "csv") {
    print_csv(books);
    return Exit::done;
  }
  fmt::print("scheme {:016X}, with {}{} in circulation\n", scheme.id(),
             scheme.keys().are_per_card() ? "keys for each card and " : "",
             books.circulation());
  print_cards(books);
  print_events(books);
  return Exit::done;
}

CommandPtr issuer_show_command() {
  return std::make_unique<IssuerShowCommand>();
}

}  // namespace mondex::cli
