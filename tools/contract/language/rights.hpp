// A right allows some uses of any of its actions. When several rights could pay
// for an action, the choice matters later, and there are three ways to make it.
#pragma once

#include "tools/contract/language/contract.hpp"

namespace mondex::contract {

enum class Enforcement : std::uint8_t {
  offline,  ///< match all uses so far to rights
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
  /// How many uses each right has left, by one way of paying for the run.
  [[nodiscard]] std::map<Id, std::uint32_t> uses_left() const;
  /// Could another way of paying leave others?
  [[nodiscard]] bool has_other_ways() const;

 private:
  /// A wallet counts the unspent uses of each kind.
  using Wallet = std::vector<std::uint32_t>;
  using Wallets = std::set<Wallet>;
  /// The uses that are matched to one kind. They are counted by the list of the
  /// kinds that could have paid, since that is all that tells them apart.
  struct Matched {
    std::uint32_t room = 0;  ///< for how many more
    std::map<Id, std::uint32_t> by_list;
  };

  void change_each(const std::function<void(Wallet&)>& change);
  [[nodiscard]] Wallets strike(const Wallets& wallets, Id action) const;
  bool match(const Step& uses);
  bool rematch(Id list, std::vector<bool>& tried);
  bool make_room(Id kind, std::vector<bool>& tried);

  const Contract* contract_;
  std::set<Id> granted_;
  Enforcement enforcement_;
  /// The kind of each right. Under history-based enforcement, rights that have
  /// the same actions and cannot be cancelled share a kind, which keeps the
  /// wallets few. Otherwise each right is a kind of its own.
  std::map<Id, Id> kinds_;
  /// This maps each action that a right names to the kinds that can pay for it.
  std::map<Id, std::vector<Id>> payers_;
  /// Offline enforcement has one wallet, of all rights in force, used or not.
  Wallets wallets_;
  /// Offline enforcement also keeps its matching, by kind.
  std::vector<Matched> matched_;
  std::vector<std::vector<Id>> lists_;
};

}  // namespace mondex::contract
