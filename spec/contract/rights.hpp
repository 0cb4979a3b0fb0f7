// A right allows one use of any of its actions. When several rights could pay
// for an action, the choice matters later, and there are three ways to make it.
#pragma once

#include "spec/contract/contract.hpp"

namespace mondex::spec::contract {

enum class Enforcement : std::uint8_t {
  offline,  ///< match all uses so far to distinct rights
  online,   ///< spend the first right that fits, and never reconsider
  history,  ///< keep every set of rights that could still be unspent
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
  /// A wallet counts the unspent rights of each kind.
  using Wallet = std::vector<std::uint16_t>;
  using Wallets = std::set<Wallet>;
  static constexpr Id kUnspent = UINT32_MAX;

  void change_each(const std::function<void(Wallet&)>& change);
  [[nodiscard]] Wallets strike(const Wallets& wallets, Id action) const;
  bool match(const Step& uses);
  bool rematch(Id use, std::vector<bool>& tried);

  Enforcement enforcement_;
  /// The kind of each right. Under history-based enforcement, rights that have
  /// the same actions and cannot be cancelled share a kind, which keeps the
  /// wallets few. Otherwise each right is a kind of its own.
  std::map<Id, Id> kinds_;
  /// This maps each action that a right names to the kinds that can pay for it.
  std::map<Id, std::vector<Id>> payers_;
  /// Offline enforcement has one wallet, of all rights in force, used or not.
  Wallets wallets_;
  /// Offline enforcement also keeps the kinds that could pay for each use so
  /// far, and the use to which each kind is now matched.
  std::vector<std::vector<Id>> uses_;
  std::vector<Id> spent_on_;
};

}  // namespace mondex::spec::contract
