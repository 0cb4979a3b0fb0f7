#include "proofs/safety/vocabulary.hpp"

#include <fmt/format.h>

namespace mondex::proofs {

using spec::Type;

Vocabulary::Vocabulary(const spec::Protocol<Symbolic>& protocol, Conditions own,
                       bool is_rich)
    : conditions(std::move(own)),
      rich(is_rich),
      pairs(is_rich || !protocol.properties.of_pairs.empty() ||
            !protocol.hints.of_pairs.empty()) {
  // A loop over a log compares its size with each index. Few samples have long
  // logs, so they would keep many false clauses about those.
  const auto can_wait = [&](const Condition& each) {
    return !rich && each.comparison.reads_only(Field::log_size);
  };
  std::erase_if(conditions.of_payments, can_wait);
  std::erase_if(conditions.of_purses, can_wait);
  for (const spec::FieldRow& field : protocol.table.fields) {
    const bool is_unused = protocol.table.from_nothing && field.is_ours() &&
                           !conditions.written.contains(field.type);
    if (is_unused && field.type != Type::value) {
      unused.push_back({field, noun_for(field)});
      continue;
    }
    std::vector<Noun>& alike = nouns_.at(static_cast<std::size_t>(field.type));
    add_modes(alike.emplace_back(Noun{field, noun_for(field)}));
  }
}

void Vocabulary::add_modes(const Noun& noun) {
  static constexpr auto kFlag = std::to_array<std::string_view>({"no", "yes"});
  const spec::FieldRow& field = noun.field;
  const std::span<const std::string_view> words =
      field.type == Type::flag ? kFlag : field.choices;
  for (std::size_t value = 0; value < words.size(); ++value) {
    if (words[value].empty()) continue;
    modes.push_back({field, value, words[value],
                     field.is_ours() ? fmt::format("it is in {}", words[value])
                                     : fmt::format("its {} is {}", noun.word,
                                                   words[value])});
  }
}

}  // namespace mondex::proofs
