#include "spec/contract/rights.hpp"

#include <algorithm>

namespace mondex::spec::contract {

Rights::Rights(const Contract& contract, Enforcement enforcement)
    : contract_(&contract), enforcement_(enforcement) {
  std::set<Id> cancellable;
  for (const std::string& action : contract.actions.list()) {
    const auto change = contract.change(action);
    if (change && change->verb == Change::Verb::cancel)
      cancellable.insert(change->item);
  }
  std::map<std::set<Id>, Id> first_with;
  for (Id id = 0; id < contract.items.size(); ++id) {
    const Item& item = contract.items[id];
    if (item.kind != Item::Kind::right) continue;
    priced_.insert(item.actions.begin(), item.actions.end());
    kinds_[id] = cancellable.contains(id)
                     ? id
                     : first_with.emplace(item.actions, id).first->second;
  }
}

void Rights::grant(Id right) {
  std::set<Wallet> next;
  for (Wallet wallet : wallets_) {
    wallet.insert(right);
    next.insert(std::move(wallet));
  }
  wallets_ = std::move(next);
}

void Rights::cancel(Id right) {
  std::set<Wallet> next;
  for (Wallet wallet : wallets_) {
    wallet.erase(right);
    next.insert(std::move(wallet));
  }
  wallets_ = std::move(next);
}

bool Rights::needed_for(const Step& step) const {
  return std::ranges::any_of(
      step, [&](Id action) { return priced_.contains(action); });
}

bool Rights::pay(const Step& step) {
  Rights trial = *this;
  for (const Id action : step) {
    if (!priced_.contains(action)) continue;
    const bool offline = enforcement_ == Enforcement::offline;
    if (!(offline ? trial.match(action) : trial.strike(action))) return false;
  }
  *this = std::move(trial);
  return true;
}

bool Rights::strike(Id action) {
  std::set<Wallet> next;
  for (const Wallet& wallet : wallets_) {
    std::set<Id> struck;
    for (const Id right : wallet) {
      if (!fits(right, action) || !struck.insert(kinds_[right]).second)
        continue;
      Wallet rest = wallet;
      rest.erase(right);
      next.insert(std::move(rest));
      if (enforcement_ == Enforcement::online) break;
    }
    if (next.size() > kMaxWallets) {
      throw TooComplex(
          "there are more than 10,000 possible wallets; offline "
          "enforcement gives the same answer without them");
    }
  }
  wallets_ = std::move(next);
  return !wallets_.empty();
}

bool Rights::match(Id action) {
  Wallet& fitting = uses_.emplace_back(*wallets_.begin());
  std::erase_if(fitting, [&](Id right) { return !fits(right, action); });
  std::set<Id> tried;
  return rematch(static_cast<Id>(uses_.size() - 1), tried);
}

/// An augmenting path: finds the use a right, moving other uses if need be.
bool Rights::rematch(Id use, std::set<Id>& tried) {
  const auto unspent = [&](Id right) { return !spent_on_.contains(right); };
  const auto freed = [&](Id right) {
    return tried.insert(right).second && rematch(spent_on_[right], tried);
  };
  auto right = std::ranges::find_if(uses_[use], unspent);
  if (right == uses_[use].end())
    right = std::ranges::find_if(uses_[use], freed);
  if (right == uses_[use].end()) return false;
  spent_on_[*right] = use;
  return true;
}

}  // namespace mondex::spec::contract
