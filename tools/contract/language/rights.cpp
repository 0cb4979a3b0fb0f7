#include "tools/contract/language/rights.hpp"

#include <algorithm>

namespace mondex::contract {
namespace {

/// Online enforcement takes the rights as they are written. Otherwise the
/// order decides only what `uses_left` shows, so the narrowest go first.
std::set<std::pair<std::size_t, Id>> in_order_of_use(const Contract& contract,
                                                     Enforcement enforcement) {
  std::set<std::pair<std::size_t, Id>> rights;
  for (Id id = 0; id < contract.items.size(); ++id) {
    const Item& item = contract.items[id];
    if (item.kind != Item::Kind::right) continue;
    rights.emplace(enforcement == Enforcement::online ? 0 : item.actions.size(),
                   id);
  }
  return rights;
}

}  // namespace

Rights::Rights(const Contract& contract, Enforcement enforcement)
    : contract_(&contract),
      enforcement_(enforcement),
      matched_(contract.items.size()) {
  for (const auto& [breadth, id] : in_order_of_use(contract, enforcement)) {
    for (const Id action : contract.items[id].actions)
      payers_[action].push_back(id);
  }
}

void Rights::grant(Id right) {
  granted_.insert(right);
  matched_[right].room = contract_->items[right].uses;
}

void Rights::cancel(Id right) { granted_.erase(right); }

bool Rights::needed_for(const Step& step) const {
  return std::ranges::any_of(
      step, [&](Id action) { return payers_.contains(action); });
}

bool Rights::pay(const Step& step) {
  Step uses = step;
  std::erase_if(uses, [&](Id action) { return !payers_.contains(action); });
  // A single use that finds no right leaves the matching as it was.
  const auto before = uses.size() > 1 ? matched_ : std::vector<Matched>{};
  if (std::ranges::all_of(uses, [&](Id use) { return pay_for(use); }))
    return true;
  if (!before.empty()) matched_ = before;
  return false;
}

bool Rights::pay_for(Id action) {
  std::vector<Id> rights = payers_.at(action);
  std::erase_if(rights, [&](Id right) { return !granted_.contains(right); });
  if (enforcement_ == Enforcement::online) {
    // With a list of one, the use can never move to another right.
    std::erase_if(rights, [&](Id right) { return matched_[right].room == 0; });
    rights.resize(std::min<std::size_t>(rights.size(), 1));
  }
  const auto list =
      static_cast<Id>(std::ranges::find(lists_, rights) - lists_.begin());
  if (list == lists_.size()) lists_.push_back(rights);
  std::vector<bool> tried(matched_.size());
  return rematch(list, tried);
}

/// Finds a right for one use, moving earlier uses to other rights if need be.
/// This is the search for an augmenting path in a bipartite matching.
bool Rights::rematch(Id list, std::vector<bool>& tried) {
  const std::vector<Id>& rights = lists_[list];
  auto right = std::ranges::find_if(
      rights, [&](Id each) { return matched_[each].room > 0; });
  if (right == rights.end()) {
    right = std::ranges::find_if(
        rights, [&](Id each) { return make_room(each, tried); });
  }
  if (right == rights.end()) return false;
  --matched_[*right].room;
  ++matched_[*right].by_list[list];
  return true;
}

bool Rights::make_room(Id right, std::vector<bool>& tried) {
  if (tried[right]) return false;
  tried[right] = true;
  for (auto& [list, count] : matched_[right].by_list) {
    if (count == 0 || !rematch(list, tried)) continue;
    --count;
    ++matched_[right].room;
    return true;
  }
  return false;
}

std::map<Id, std::uint32_t> Rights::uses_left() const {
  std::map<Id, std::uint32_t> left;
  for (const Id right : granted_) left[right] = matched_[right].room;
  return left;
}

bool Rights::has_other_ways() const {
  return std::ranges::any_of(
      lists_, [](const auto& rights) { return rights.size() > 1; });
}

}  // namespace mondex::contract
