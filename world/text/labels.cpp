#include "world/text/labels.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace mondex::world {

std::string stock_name(std::uint64_t number) {
  static constexpr std::array kNames = {
      "alice", "bob",  "carol", "dave", "erin", "frank", "grace",  "heidi",
      "ivan",  "judy", "ken",   "lena", "mike", "nina",  "oliver", "peggy"};
  if (number >= 1 && number <= kNames.size()) return kNames.at(number - 1);
  return fmt::format("purse{}", number);
}

std::string heading(const spec::FieldRow& field) {
  if (field.keeper == spec::Keeper::issuer)
    return fmt::format("issuer's {} ", field.word);
  if (!field.is_ours()) return fmt::format("{} ", field.word);
  if (field.type == spec::Type::choice || field.type == spec::Type::payment)
    return {};
  return fmt::format("{} ",
                     field.type == spec::Type::number ? "next" : field.word);
}

std::string_view Labels::word(Kind kind) const {
  if (kind == Kind::none) return "nothing";
  const spec::MessageKind* row = table_.find(kind);
  return row == nullptr ? kInvalid : row->word;
}

Labels Labels::stock(std::uint64_t count, const spec::Table& table) {
  Labels labels(table);
  for (std::uint64_t n = 1; n <= count; ++n) labels.add(n, stock_name(n));
  return labels;
}

void Labels::add(std::uint64_t name, std::string label) {
  by_name_.emplace(name, std::move(label));
}

std::string Labels::text(std::uint64_t name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? std::to_string(name) : found->second;
}

std::string Labels::text(const Payment<>& p) const {
  return fmt::format("{}>{}:{}@{},{}", text(p.payer), text(p.payee), p.value,
                     p.payer_seq, p.payee_seq);
}

std::string Labels::text(const Log<>& log) const {
  std::string list;
  for (const Payment<>& p : records(log)) {
    list += (list.empty() ? "" : " ") + text(p);
  }
  return list;
}

std::string Labels::text(const Message<>& m) const {
  if (m.kind == Kind::none) return "nothing";
  const std::string owner = m.kind == Kind::result ? text(m.name) + " " : "";
  return fmt::format("{} {}{}", word(m.kind), owner, text(m.payment));
}

std::string Labels::text(const spec::Clear<>& clear) const {
  return fmt::format("clear {} {}", text(clear.name), text(clear.code));
}

std::string Labels::word_text(const spec::FieldRow& field,
                              std::uint64_t word) const {
  if (field.type == spec::Type::name) return text(word);
  if (field.type == spec::Type::flag) return word == 0 ? "no" : "yes";
  if (field.type != spec::Type::choice) return std::to_string(word);
  const bool known =
      word < field.choices.size() && !field.choices[word].empty();
  return std::string(known ? field.choices[word] : kInvalid);
}

std::string Labels::text(const spec::FieldRow& field,
                         const spec::ModelPurse<>& purse) const {
  if (field.is_word()) return word_text(field, purse.word_in(field));
  std::string list;
  for (const Payment<>& p : spec::payments_in(purse, field))
    list += (list.empty() ? "" : " ") + text(p);
  if (field.type == spec::Type::set) return "[" + list + "]";
  return list.empty() ? "none" : list;
}

bool Labels::shows(const spec::FieldRow& field,
                   const spec::ModelPurse<>& purse) const {
  if (!field.is_ours()) return true;
  const bool is_blank = field.is_word()
                            ? purse.word_in(field) == 0
                            : spec::payments_in(purse, field).empty();
  if (field.type == spec::Type::payment) return !is_blank;
  return !is_blank || !table_.from_nothing || field.type == spec::Type::value ||
         !field.choices.empty();
}

std::string Labels::text(const spec::ModelPurse<>& purse) const {
  std::string line;
  for (const spec::FieldRow& field : table_.fields) {
    if (!shows(field, purse)) continue;
    const bool follows_status =
        field.is_ours() && field.type == spec::Type::payment;
    const char* separator = line.empty() ? "" : follows_status ? " " : ", ";
    line += separator + heading(field) + text(field, purse);
  }
  return line;
}

std::string Labels::own_arguments(const spec::Step<>& step) const {
  std::string words;
  for (const spec::FieldRow& field : table_[step.op].arguments) {
    words +=
        " " +
        (field.is_word()
             ? word_text(field, spec::word_at(step.arguments, field.place))
             : text(spec::payment_at<Native>(step.arguments, field.place)));
  }
  return words;
}

std::string Labels::arguments(const spec::Step<>& step) const {
  using spec::Takes;
  switch (table_[step.op].takes) {
    case Takes::start:
      return fmt::format(" {} {} {}", text(step.start.other), step.start.value,
                         step.start.seq);
    case Takes::amount:
    case Takes::index: return fmt::format(" {}", step.number);
    case Takes::payment: return " " + text(step.payment);
    case Takes::clear:
      if (step.clear.name == step.actor) return " " + text(step.clear.code);
      return " " + text(step.clear.name) + " " + text(step.clear.code);
    case Takes::records: return " " + text(step.clear.code);
    case Takes::message:
      return " " +
             (spec::is_blank(step.lost) ? text(step.clear) : text(step.lost));
    case Takes::nothing: break;
  }
  return {};
}

std::string Labels::text(const spec::Step<>& step) const {
  const spec::Operation& row = table_[step.op];
  switch (row.by) {
    case spec::Performer::purse:
      return fmt::format("{} {}{}", text(step.actor), row.word,
                         arguments(step) + own_arguments(step));
    case spec::Performer::issuer:
      return fmt::format("issuer {} {}{}", row.word, text(step.actor),
                         arguments(step) + own_arguments(step));
    case spec::Performer::terminal: break;
  }
  return fmt::format("{}{}", row.word, arguments(step));
}

std::string text(const Limits<>& limits) {
  return fmt::format("max-balance {} max-seq {} log-capacity {}",
                     limits.max_balance, limits.max_seq, limits.log_capacity);
}

}  // namespace mondex::world
