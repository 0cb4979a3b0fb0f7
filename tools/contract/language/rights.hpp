// A right allows some uses of any of its actions. When several rights could pay
// for an action, the choice matters later.
#pragma once

#include "tools/contract/language/contract.hpp"

namespace mondex::contract {

enum class Enforcement : std::uint8_t {
  offline,  ///< match all uses so far to rights
  online,   ///< spend the first right that fits, and never reconsider
  /// Keeping every set of rights that could still be unspent accepts just the
  /// same runs, and those sets grow with the run. So they are not kept.
  history = offline,
};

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
  /// The uses that are matched to one right. They are counted by the list of
  /// the rights that could have paid, since that is all that tells them apart.
  struct Matched {
    std::uint32_t room = 0;  ///< for how many more
    std::map<Id, std::uint32_t> by_list;
  };

  bool pay_for(Id action);
  bool rematch(Id list, std::vector<bool>& tried);
  bool make_room(Id right, std::vector<bool>& tried);

  const Contract* contract_;
  Enforcement enforcement_;
  std::set<Id> granted_;
  /// This maps each action that a right names to the rights that can pay for
  /// it.
  std::map<Id, std::vector<Id>> payers_;
  std::vector<Matched> matched_;  ///< by item
  std::vector<std::vector<Id>> lists_;
};

}  // namespace mondex::contract
