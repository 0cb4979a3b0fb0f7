// Three ways to decide which right pays for a use.
#pragma once

#include "spec/contract/contract.hpp"

namespace mondex::spec::contract {

enum class Enforcement : std::uint8_t {
  offline,  ///< match all uses so far to distinct rights
  online,   ///< strike the first right that fits, for good
  history,  ///< keep every wallet that the uses so far could have left
};

inline constexpr std::size_t kMaxWallets = 10'000;

class Rights {
 public:
  Rights(const Contract& contract, Enforcement enforcement);

  void grant(Id right);
  void cancel(Id right);
  /// Pays for each action of the step that needs a right, or for none of them.
  bool pay(const Step& step);
  [[nodiscard]] bool needed_for(const Step& step) const;

 private:
  using Wallet = std::set<Id>;

  [[nodiscard]] bool fits(Id right, Id action) const {
    return contract_->items[right].actions.contains(action);
  }
  bool strike(Id action);
  bool match(Id action);
  bool rematch(Id use, std::set<Id>& tried);

  const Contract* contract_;
  Enforcement enforcement_;
  std::set<Id> priced_;  ///< the actions that some right names
  /// Rights of one kind differ in nothing that could ever matter.
  std::map<Id, Id> kinds_;
  /// Offline, the one wallet is the active rights, used or not.
  std::set<Wallet> wallets_{Wallet{}};
  std::vector<Wallet> uses_;  ///< offline: the rights that could pay for each
  std::map<Id, Id> spent_on_;
};

}  // namespace mondex::spec::contract
