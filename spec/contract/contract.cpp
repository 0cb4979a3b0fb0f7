#include "spec/contract/contract.hpp"

#include <algorithm>
#include <array>

namespace mondex::spec::contract {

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
  return std::ranges::all_of(exclusive, [&](const std::set<Id>& group) {
    return std::ranges::count_if(group, [&](Id action) {
             return std::ranges::binary_search(step, action);
           }) <= 1;
  });
}

std::vector<Id> Contract::standing_clauses() const {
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

}  // namespace mondex::spec::contract
