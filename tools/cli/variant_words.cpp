#include "tools/cli/variant_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "tools/variants/variant.hpp"
#include "world/text/names.hpp"

namespace mondex::cli {
namespace {

std::string_view what_it_holds(spec::Type type) {
  switch (type) {
    case spec::Type::value: return "an amount of money";
    case spec::Type::number: return "a number";
    case spec::Type::name: return "a card's name";
    case spec::Type::flag: return "yes or no";
    case spec::Type::choice: return "one of a few words";
    case spec::Type::payment: return "a payment";
    case spec::Type::set: break;
  }
  return "a set of payments";
}

/// What the protocol's table alone can say of each name. One name may be used
/// for several things.
class OwnWords {
 public:
  std::map<std::string, std::string> sentences;

  explicit OwnWords(const spec::Protocol<>& protocol) : table_(protocol.table) {
    for (const spec::MessageKind& row : table_.kinds) add_message(row);
    for (const spec::Operation& row : table_.operations) add_operation(row);
    for (const spec::FieldRow& field : table_.own_fields()) add_field(field);
    for (const std::string_view status : table_.status().choices) {
      if (std::ranges::count(spec::kStatusWords, status) == 0)
        add(status, "A status of this protocol's own.");
    }
    for (const spec::RefusalRow& row : table_.refusals)
      add(row.word, fmt::format("The card refuses, since {}.", row.cause));
    protocol.properties.for_each([&](const auto& each) {
      add(each.name,
          "A property that this protocol claims of every run. Only the code in "
          "its file states it.");
    });
  }

 private:
  void add(std::string_view word, const std::string& sentence) {
    if (word.empty()) return;
    std::string& all = sentences[std::string(word)];
    all += (all.empty() ? "" : " ") + sentence;
  }

  void add_message(const spec::MessageKind& row) {
    if (spec::Table{}.find(row.kind) != nullptr) return;
    add(row.word, row.kind == spec::kRepayment
                      ? "The issuer pays a payment back to its payer."
                      : "A protected message about a payment.");
  }

  void add_operation(const spec::Operation& row) {
    if (is_ours(row.op)) return;
    std::vector<std::string> takes;
    if (const spec::MessageKind* kind = table_.find(row.consumes)) {
      takes.push_back(fmt::format("the message `{}`", kind->word));
    } else if (row.takes == spec::Takes::start) {
      takes.emplace_back(
          "the other card's name, a value and that card's number");
    } else if (row.takes != spec::Takes::nothing) {
      takes.emplace_back(row.takes == spec::Takes::payment ? "any payment"
                                                           : "a number");
    }
    for (const spec::FieldRow& field : row.arguments)
      takes.push_back(fmt::format("`{}`, which is {}", field.word,
                                  what_it_holds(field.type)));
    add(row.word,
        fmt::format(
            "An operation of {} in this protocol. It takes {}.",
            row.by == spec::Performer::issuer ? "the issuer's" : "a card's",
            takes.empty() ? "nothing"
                          : fmt::to_string(fmt::join(takes, "; and "))));
  }

  void add_field(const spec::FieldRow& field) {
    add(field.word, fmt::format("A field that {}. It holds {}.",
                                field.keeper == spec::Keeper::issuer
                                    ? "the issuer keeps for each card"
                                    : "each card has in this protocol",
                                what_it_holds(field.type)));
    for (const std::string_view choice : field.choices)
      add(choice, fmt::format("A value of the field `{}`.", field.word));
  }

  const spec::Table& table_;
};

}  // namespace

Json about_variant(const std::string& name) {
  const variants::Comments comments = variants::comments_of(name);
  std::map<std::string, std::string> words = comments.meanings;
  words.merge(OwnWords(variants::find(name).native).sentences);
  return {{"variant", std::filesystem::path(name).filename().string()},
          {"change", variants::change_of(name)},
          {"comment", comments.paragraphs},
          {"own_words", words}};
}

}  // namespace mondex::cli
