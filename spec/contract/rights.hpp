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
  /// How many rights there are of each kind.
  using Wallet = std::vector<std::uint16_t>;
  using Wallets = std::set<Wallet>;
  static constexpr Id kUnspent = UINT32_MAX;

  void change_each(const std::function<void(Wallet&)>& change);
  [[nodiscard]] Wallets strike(const Wallets& wallets, Id action) const;
  bool match(const Step& uses);
  bool rematch(Id use, std::vector<bool>& tried);

  Enforcement enforcement_;
  /// Rights of one kind differ in nothing that could ever matter. Only
  /// history-based enforcement has more than one to a kind.
  std::map<Id, Id> kinds_;
  /// For each action that some right names, the kinds that can pay for it.
  std::map<Id, std::vector<Id>> payers_;
  /// Offline, the one wallet is the active rights, used or not.
  Wallets wallets_;
  /// Offline: the kinds that could pay for each use, and the use of each kind.
  std::vector<std::vector<Id>> uses_;
  std::vector<Id> spent_on_;
};

}  // namespace mondex::spec::contract
