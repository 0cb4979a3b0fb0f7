#include "spec/contract/rights.hpp"

#include <algorithm>

namespace mondex::spec::contract {

Rights::Rights(const Contract& contract, Enforcement enforcement)
    : enforcement_(enforcement) {
  std::set<Id> cancellable;
  for (const std::string& action : contract.actions.list()) {
    const auto change = contract.change(action);
    if (change && change->verb == Change::Verb::cancel)
      cancellable.insert(change->item);
  }
  std::map<std::set<Id>, Id> shared;
  Id kinds = 0;
  for (Id id = 0; id < contract.items.size(); ++id) {
    const Item& item = contract.items[id];
    if (item.kind != Item::Kind::right) continue;
    const bool alone =
        enforcement != Enforcement::history || cancellable.contains(id);
    kinds_[id] =
        alone ? kinds : shared.emplace(item.actions, kinds).first->second;
    if (kinds_[id] != kinds) continue;
    for (const Id action : item.actions) payers_[action].push_back(kinds);
    ++kinds;
  }
  wallets_.emplace(kinds);
  spent_on_.resize(kinds, kUnspent);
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
  change_each([&](Wallet& wallet) { ++wallet[kinds_.at(right)]; });
}

void Rights::cancel(Id right) {
  if (!kinds_.contains(right)) return;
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
      throw TooComplex(
          "there are more than 10,000 possible wallets; offline "
          "enforcement gives the same answer without them");
    }
  }
  return next;
}

bool Rights::match(const Step& uses) {
  const std::size_t earlier = uses_.size();
  const std::vector<Id> spent_before = spent_on_;
  const Wallet& active = *wallets_.begin();
  for (const Id action : uses) {
    std::erase_if(uses_.emplace_back(payers_.at(action)),
                  [&](Id kind) { return active[kind] == 0; });
    std::vector<bool> tried(active.size());
    if (rematch(static_cast<Id>(uses_.size() - 1), tried)) continue;
    uses_.resize(earlier);
    spent_on_ = spent_before;
    return false;
  }
  return true;
}

/// Finds a right for this use, moving earlier uses to other rights if need be.
/// This is the search for an augmenting path in a bipartite matching.
bool Rights::rematch(Id use, std::vector<bool>& tried) {
  const auto unspent = [&](Id kind) { return spent_on_[kind] == kUnspent; };
  const auto freed = [&](Id kind) {
    if (tried[kind]) return false;
    tried[kind] = true;
    return rematch(spent_on_[kind], tried);
  };
  auto kind = std::ranges::find_if(uses_[use], unspent);
  if (kind == uses_[use].end()) kind = std::ranges::find_if(uses_[use], freed);
  if (kind == uses_[use].end()) return false;
  spent_on_[*kind] = use;
  return true;
}

}  // namespace mondex::spec::contract
