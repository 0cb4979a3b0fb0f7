#include "world/scenario/value_reader.hpp"

#include <fmt/format.h>

namespace mondex::world {

std::uint32_t ValueReader::small(std::string_view what) {
  return static_cast<std::uint32_t>(in_.number(what, UINT32_MAX));
}

Native::Name ValueReader::known(std::string_view label) const {
  const auto found = names_.find(label);
  if (found != names_.end()) return found->second;
  // A field that has never been set holds this name, and a terminal may copy
  // it.
  if (label == "0") return 0;
  in_.fail(quoted(label) + " is not declared as a purse or a stranger");
}

// A payment is cut from the right, since a name may have any of these signs
// in it.
Payment<> ValueReader::payment() {
  const std::string_view whole = in_.take("a payment");
  std::string_view rest = whole;
  const auto field = [&](char sign, const char* what, std::uint64_t max) {
    const std::size_t at = rest.rfind(sign);
    if (at == std::string_view::npos || whole.find('>') > at ||
        at + 1 == rest.size()) {
      in_.fail(quoted(whole) +
               " is not a payment like alice>bob:3@0,0, with no spaces");
    }
    const std::uint64_t number = in_.as_number(rest.substr(at + 1), what, max);
    rest = rest.substr(0, at);
    return number;
  };
  Payment<> p;
  p.payee_seq = static_cast<Native::Seq>(field(',', "a number", UINT32_MAX));
  p.payer_seq = static_cast<Native::Seq>(field('@', "a number", UINT32_MAX));
  p.value = field(':', "a value", UINT64_MAX);
  std::size_t arrow = rest.find('>');
  for (auto at = arrow; at <= kMaxNameBytes; at = rest.find('>', at + 1)) {
    if (names_.contains(rest.substr(0, at)) &&
        names_.contains(rest.substr(at + 1))) {
      arrow = at;
    }
  }
  p.payer = known(rest.substr(0, arrow));
  p.payee = known(rest.substr(arrow + 1));
  return p;
}

Log<> ValueReader::payments() {
  Log<> set;
  do {
    const Payment<> p = payment();
    if (spec::contains(set, p)) continue;
    if (set.size == kLogSlots) {
      in_.fail(fmt::format("a clear has at most {} records", kLogSlots));
    }
    set.append(p);
  } while (!in_.left().empty());
  return set;
}

std::uint64_t ValueReader::choice(const spec::FieldRow& field) {
  std::vector<std::string_view> words(field.choices.begin(),
                                      field.choices.end());
  std::erase(words, "");
  if (words.empty()) in_.fail("this protocol has no statuses");
  const std::string what =
      field.is_ours() ? "a status" : fmt::format("a choice for {}", field.word);
  const auto found =
      std::ranges::find(field.choices, words[in_.one_of(what, words)]);
  return static_cast<std::uint64_t>(found - field.choices.begin());
}

spec::Words<Native> ValueReader::words(const spec::FieldRow& field) {
  using spec::Type;
  if (field.type == Type::payment) {
    const auto parts =
        spec::to_words(in_.accept("none") ? Payment<>{} : payment());
    return {parts.begin(), parts.end()};
  }
  if (field.type == Type::name) return {known(in_.take("a name"))};
  if (field.type == Type::choice) return {choice(field)};
  if (field.type == Type::flag)
    return {
        in_.one_of(fmt::format("a choice for {}", field.word), {"no", "yes"})};
  return {in_.number(fmt::format("a number for {}", field.word),
                     spec::most_of(field.type))};
}

}  // namespace mondex::world
