#include "tools/contract/language/contract.hpp"

#include <algorithm>
#include <array>

namespace mondex::contract {
namespace {

void note_letter(const Clauses& clauses, Letter letter, Mentions& mentions,
                 std::set<Letter>& seen) {
  if (!seen.insert(letter).second) return;
  if (letter.is_test()) {
    mentions.props.insert(letter.id);
  } else if (letter.kind == Letter::Kind::star) {
    for (const Word& word : clauses.repeated(letter.id)) {
      for (const Letter each : word) note_letter(clauses, each, mentions, seen);
    }
  } else {
    const auto& [needs, unless] = clauses.guard(letter.id);
    for (const Id action : needs) {
      std::size_t& most = mentions.actions[action];
      most = std::max(most, std::ranges::equal_range(needs, action).size());
    }
    for (const Id guard : unless)
      note_letter(clauses, {Letter::Kind::guard, guard}, mentions, seen);
  }
}

}  // namespace

Id Names::add(std::string_view name) {
  const auto [found, added] = ids_.emplace(name, static_cast<Id>(list_.size()));
  if (added) list_.emplace_back(name);
  return found->second;
}

std::optional<Id> Names::find(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Change> Contract::change(std::string_view action) const {
  constexpr std::array<std::string_view, 3> kVerbs = {"_enact_", "_cancel_",
                                                      "_withdraw_"};
  for (std::size_t verb = 0; verb < kVerbs.size(); ++verb) {
    const std::size_t at = action.find(kVerbs[verb], 1);
    if (at == std::string_view::npos) continue;
    if (const auto item = names.find(action.substr(at + kVerbs[verb].size()))) {
      return Change{static_cast<Change::Verb>(verb), *item};
    }
  }
  return std::nullopt;
}

bool Contract::allows(const Step& step) const {
  std::map<std::size_t, Id> taken_by;
  for (const Id action : step) {
    for (auto [each, end] = lists_of.equal_range(action); each != end; ++each) {
      if (taken_by.emplace(each->second, action).first->second != action)
        return false;
    }
  }
  return true;
}

Mentions Contract::mentions(const std::vector<Id>& in_items) const {
  std::set<Id> atoms;
  for (const Id item : in_items)
    clauses.gather_atoms(items[item].clause, atoms);
  Mentions all;
  std::set<Letter> seen;
  const auto note = [&](const Words& words) {
    for (const Word& word : words) {
      for (const Letter letter : word) note_letter(clauses, letter, all, seen);
    }
  };
  for (const Id id : atoms) {
    const Atom& atom = clauses.atom(id);
    if (atom.needs_model()) all.questions.insert(id);
    note(atom.words);
    std::ranges::for_each(atom.choices, note);
  }
  return all;
}

std::vector<Id> Contract::initial_clauses() const {
  std::vector<Id> list;
  for (Id id = 0; id < items.size(); ++id) {
    if (items[id].kind == Item::Kind::clause && !items[id].pending &&
        !items[id].power)
      list.push_back(id);
  }
  return list;
}

std::string Contract::text(const Step& step) const {
  std::string line;
  for (const Id action : step) line += "&" + actions[action];
  return step.empty() ? "-" : line.substr(1);
}

std::string Contract::text(Props holding) const {
  std::string line;
  for (Id prop = 0; prop < props.list().size(); ++prop) {
    if ((holding >> prop & 1U) != 0) line += " " + props[prop] + "?";
  }
  return line.erase(0, 1);
}

}  // namespace mondex::contract
