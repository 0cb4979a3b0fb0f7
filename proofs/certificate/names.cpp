#include "proofs/certificate/names.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "world/text/names.hpp"

namespace mondex::certificate {
namespace {

using spec::Type;

Part number_part(const std::string& name, const auto& word) {
  return {{name, value_of(word)}, word.kMax};
}

/// A field's value must have been put in the part.
Part with_type_of(const spec::FieldRow& field, Part part) {
  part.most = spec::most_of(field.type);
  for (std::size_t i = 0; i < field.choices.size(); ++i) {
    if (field.choices[i].empty() || field.keeper == spec::Keeper::step)
      continue;
    part.choices[std::to_string(i)] = identifier(
        field.is_ours() ? "Status" : "Is_" + part.name + "'", field.choices[i]);
  }
  return part;
}

}  // namespace

std::string identifier(std::string_view prefix, std::string_view word) {
  std::string made = std::string(prefix) + "_";
  for (const char each : word) {
    const auto c = static_cast<unsigned char>(each);
    made += c == '-'                           ? "_"
            : c < 0x80 && std::isalnum(c) != 0 ? fmt::format("{:c}", c)
                                               : fmt::format("'{:02x}", c);
  }
  return made;
}

std::string in_comment(std::string_view text) {
  std::string plain(text);
  std::ranges::replace(plain, '"', '\'');
  std::ranges::replace_if(
      plain, [](char c) { return c < ' ' || c > '~'; }, '?');
  boost::replace_all(plain, "(*", "( *");
  boost::replace_all(plain, "*)", "* )");
  return plain;
}

std::string comment(std::string_view text) {
  return wrapped("(* " + in_comment(text) + " *)", 0);
}

std::string field_name(const spec::FieldRow& field) {
  using enum spec::Keeper;
  if (field.is_ours()) return identifier("", field.word).substr(1);
  return identifier(field.keeper == card     ? "card"
                    : field.keeper == issuer ? "account"
                                             : "given",
                    field.word);
}

std::map<std::string, std::string> kind_names(const spec::Table& table) {
  std::map<std::string, std::string> names;
  for (const spec::MessageKind& row : table.kinds)
    names[std::to_string(spec::to_word(row.kind))] =
        identifier("Kind", row.word);
  return names;
}

std::map<std::string, std::string> refusal_names(const spec::Table& table) {
  std::map<std::string, std::string> names;
  const auto add = [&](Refusal refusal, std::string_view word) {
    names[std::to_string(spec::to_word(refusal))] = identifier("Refusal", word);
  };
  for (const Refusal ours : world::every<Refusal>())
    add(ours, world::word(ours));
  for (const spec::RefusalRow& row : table.refusals) add(row.refusal, row.word);
  return names;
}

std::vector<Part> parts_of(const spec::Table& table,
                           const proofs::AnyPurse& card) {
  std::vector<Part> parts;
  for (const spec::FieldRow& field : table.fields) {
    const Value value =
        field.is_word()               ? value_of(card.word_in(field))
        : field.type == Type::payment ? value_of(card.payment_in(field))
        : field.is_ours()
            ? value_of(card.log)
            : value_of(card.own(field.keeper).sets.at(field.place));
    parts.push_back(with_type_of(field, {{field_name(field), value}}));
  }
  parts.push_back(number_part("max_balance", card.limits.max_balance));
  parts.push_back(number_part("max_seq", card.limits.max_seq));
  parts.push_back(
      {{"log_capacity", value_of(card.limits.log_capacity)}, kLogSlots});
  return parts;
}

std::vector<Part> parts_of(const spec::Table& table,
                           const spec::Step<Symbolic>& step) {
  using spec::Takes;
  const spec::Operation& row = table[step.op];
  std::vector<Part> parts;
  if (row.takes == Takes::start) {
    parts = {number_part("other", step.start.other),
             number_part("amount", step.start.value),
             number_part("other_seq", step.start.seq)};
  }
  if (row.takes == Takes::amount || row.takes == Takes::index)
    parts = {number_part("number", step.number)};
  if (row.takes == Takes::payment)
    parts = {{{"given", value_of(step.payment)}}};
  if (row.takes == Takes::clear) parts = {number_part("name", step.clear.name)};
  if (row.takes == Takes::clear || row.takes == Takes::records)
    parts.push_back({{"code", value_of(step.clear.code)}});
  for (const spec::FieldRow& field : row.arguments) {
    const Value value =
        field.is_word()
            ? value_of(spec::word_at(step.arguments, field.place))
            : value_of(spec::payment_at<Symbolic>(step.arguments, field.place));
    parts.push_back(with_type_of(field, {{field_name(field), value}}));
    if (field.type == Type::choice)
      parts.back().most = field.choices.size() - 1;
  }
  return parts;
}

Text operation_in(const spec::Table& table, const spec::Step<Symbolic>& step,
                  Printer& printer) {
  Text made{identifier("Op", table[step.op].word)};
  for (const Part& each : parts_of(table, step))
    made = {made.text + " " + printer.argument(each.value), 1};
  return made;
}

std::vector<spec::Operation> operations_of(const spec::Table& table) {
  std::vector<spec::Operation> rows(table.operations.begin(),
                                    table.operations.end());
  std::erase_if(rows, [](const auto& row) { return row.op == spec::Op::lose; });
  return rows;
}

}  // namespace mondex::certificate
