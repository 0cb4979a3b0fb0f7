#include "tools/contract/language/rights.hpp"

#include <algorithm>

namespace mondex::contract {
namespace {

/// Online enforcement takes the rights as they are written. For the others the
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
    : contract_(&contract), enforcement_(enforcement) {
  std::set<Id> cancellable;
  for (const std::string& action : contract.actions.list()) {
    const auto change = contract.change(action);
    if (change && change->verb == Change::Verb::cancel)
      cancellable.insert(change->item);
  }
  std::map<std::set<Id>, Id> shared;
  Id kinds = 0;
  for (const auto& [breadth, id] : in_order_of_use(contract, enforcement)) {
    const Item& item = contract.items[id];
    const bool alone =
        enforcement != Enforcement::history || cancellable.contains(id);
    kinds_[id] =
        alone ? kinds : shared.emplace(item.actions, kinds).first->second;
    if (kinds_[id] != kinds) continue;
    for (const Id action : item.actions) payers_[action].push_back(kinds);
    ++kinds;
  }
  wallets_.emplace(kinds);
  matched_.resize(kinds);
}

void Rights::change_each(const std::function<void(Wallet&)>& change) {
  Wallets next;
  for (Wallet wallet : wallets_) {
    change(wallet);
    next.insert(std::move(wallet));
  }
  wallets_ = std::move(next);
}

void Rights::grant(Id right) {
  const std::uint32_t uses = contract_->items[right].uses;
  granted_.insert(right);
  matched_[kinds_.at(right)].room = uses;
  change_each([&](Wallet& wallet) { wallet[kinds_.at(right)] += uses; });
}

void Rights::cancel(Id right) {
  if (granted_.erase(right) == 0) return;
  change_each([&](Wallet& wallet) { wallet[kinds_.at(right)] = 0; });
}

bool Rights::needed_for(const Step& step) const {
  return std::ranges::any_of(
      step, [&](Id action) { return payers_.contains(action); });
}

bool Rights::pay(const Step& step) {
  Step uses = step;
  std::erase_if(uses, [&](Id action) { return !payers_.contains(action); });
  if (enforcement_ == Enforcement::offline) return match(uses);
  Wallets left = wallets_;
  for (const Id action : uses) left = strike(left, action);
  if (left.empty()) return false;
  wallets_ = std::move(left);
  return true;
}

/// Returns the wallets that can be left after paying for one action.
Rights::Wallets Rights::strike(const Wallets& wallets, Id action) const {
  Wallets next;
  for (const Wallet& wallet : wallets) {
    for (const Id kind : payers_.at(action)) {
      if (wallet[kind] == 0) continue;
      Wallet rest = wallet;
      --rest[kind];
      next.insert(std::move(rest));
      if (enforcement_ == Enforcement::online) break;
    }
    if (next.size() > kMaxWallets) {
      throw world::Inconclusive(
          "there are more than 10,000 possible wallets; offline "
          "enforcement gives the same answer without them");
    }
  }
  return next;
}

bool Rights::match(const Step& uses) {
  // A single use that finds no right leaves the matching as it was.
  const auto before = uses.size() > 1 ? matched_ : std::vector<Matched>{};
  const Wallet& active = *wallets_.begin();
  for (const Id action : uses) {
    std::vector<Id> kinds = payers_.at(action);
    std::erase_if(kinds, [&](Id kind) { return active[kind] == 0; });
    const auto list =
        static_cast<Id>(std::ranges::find(lists_, kinds) - lists_.begin());
    if (list == lists_.size()) lists_.push_back(kinds);
    std::vector<bool> tried(active.size());
    if (rematch(list, tried)) continue;
    if (!before.empty()) matched_ = before;
    return false;
  }
  return true;
}

/// Finds a right for one use, moving earlier uses to other rights if need be.
/// This is the search for an augmenting path in a bipartite matching.
bool Rights::rematch(Id list, std::vector<bool>& tried) {
  const std::vector<Id>& kinds = lists_[list];
  auto kind = std::ranges::find_if(
      kinds, [&](Id each) { return matched_[each].room > 0; });
  if (kind == kinds.end()) {
    kind = std::ranges::find_if(
        kinds, [&](Id each) { return make_room(each, tried); });
  }
  if (kind == kinds.end()) return false;
  --matched_[*kind].room;
  ++matched_[*kind].by_list[list];
  return true;
}

bool Rights::make_room(Id kind, std::vector<bool>& tried) {
  if (tried[kind]) return false;
  tried[kind] = true;
  for (auto& [list, count] : matched_[kind].by_list) {
    if (count == 0 || !rematch(list, tried)) continue;
    --count;
    ++matched_[kind].room;
    return true;
  }
  return false;
}

std::map<Id, std::uint32_t> Rights::uses_left() const {
  Wallet wallet = *wallets_.begin();
  std::map<Id, std::uint32_t> left;
  for (const Id right : granted_) {
    const Id kind = kinds_.at(right);
    left[right] = enforcement_ == Enforcement::offline
                      ? matched_[kind].room
                      : std::min(wallet[kind], contract_->items[right].uses);
    wallet[kind] -= left[right];
  }
  return left;
}

bool Rights::has_other_ways() const {
  return wallets_.size() > 1 ||
         std::ranges::any_of(
             lists_, [](const auto& kinds) { return kinds.size() > 1; });
}

}  // namespace mondex::contract
