#include "proofs/search/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "proofs/obligations/obligations.hpp"
#include "proofs/safety/atoms.hpp"

namespace mondex::proofs {
namespace {

std::string written_out(const auto& word) {
  if constexpr (std::invocable<decltype(word)>) {
    return word();
  } else {
    return std::string(word);
  }
}

}  // namespace

AtomWords atom_words(const AnyProtocol& protocol,
                     const Vocabulary& vocabulary) {
  const Context context;
  const AnyWorldOf world(protocol.table);
  AtomWords all;
  const auto visit = [&](Family family, Bool /*applies*/, auto&& ask) {
    ask([&](Bool /*truth*/, const auto&... words) {
      all[family].push_back((written_out(words) + ...));
    });
  };
  spec::Points<Symbolic> at = Points().all();
  at.pairs.emplace_back();
  if (!protocol.table.has(spec::Op::authorise)) at.clears.clear();
  Atoms(protocol, vocabulary, world).for_each_point(at, visit);
  for (auto& each : all.items) each.resize(std::min(each.size(), kMaxAtoms));
  return all;
}

std::string sentence(const Clause& clause, const AtomWords& words) {
  const auto listed = [&](const std::vector<std::size_t>& atoms,
                          const char* separator) {
    std::vector<std::string> list;
    list.reserve(atoms.size());
    for (const std::size_t atom : atoms)
      list.push_back(words[clause.family].at(atom));
    return fmt::to_string(fmt::join(list, separator));
  };
  const std::string premises = listed(clause.premises, " and ");
  std::string conclusions = listed(clause.conclusions, " or ");
  if (premises.empty()) return conclusions;
  if (conclusions.empty()) return "never: " + premises;
  return "if " + premises + ", then " + conclusions;
}

std::vector<InvariantPart> in_words(const Clauses& invariant,
                                    const AtomWords& words) {
  std::vector<InvariantPart> parts;
  for (const Clause& clause : invariant) {
    const char* about = kAbout[clause.family];
    if (parts.empty() || parts.back().about != about) parts.push_back({about});
    parts.back().clauses.push_back(sentence(clause, words));
  }
  return parts;
}

std::string words_for(const spec::Table& table, const spec::Recovery& way) {
  std::vector<std::string> steps;
  for (const auto& [party, op] : way) {
    const spec::Operation& row = table[op];
    steps.push_back(
        row.by == spec::Performer::issuer
            ? fmt::format("issuer {} {}", row.word, world::word(party))
            : fmt::format("{} {}", world::word(party), row.word));
  }
  return fmt::to_string(fmt::join(steps, ", "));
}

}  // namespace mondex::proofs
