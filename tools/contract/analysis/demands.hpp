// What is left of a contract, as a system of bits. What is left of a clause is
// an "and" of small parts, and each part that can arise has a bit, which says
// that it is demanded now. So twenty clauses take some dozens of bits, where a
// list of their combinations would have millions of entries.
#pragma once

#include "tools/contract/analysis/inputs.hpp"

namespace mondex::contract {

inline constexpr std::size_t kMaxParts = 20'000;

enum class Permissions : std::uint8_t {
  all,  ///< Every permission and diamond holds, as they do for the monitor.
  any,  ///< They hold or fail as they could in some model.
};

class Demands {
 public:
  struct Part {
    Id item;
    Clause clause;
    Term demanded;
  };

  /// Throws Inconclusive.
  explicit Demands(Contract& contract);

  [[nodiscard]] Inputs& inputs() { return inputs_; }
  [[nodiscard]] const std::vector<Id>& items() const { return items_; }
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

  [[nodiscard]] BitSystem system(Permissions permissions) const;
  /// Would the clause be kept if the run ended now?
  Term can_end(Id item);

 private:
  std::size_t number(Id item, Clause part);
  void follow(std::size_t part);
  void offer_steps(BitSystem& system) const;

  Contract& contract_;
  std::vector<Id> items_;
  Inputs inputs_;
  std::vector<Part> parts_;
  std::map<std::pair<Id, Clause>, std::size_t> numbers_;
  std::size_t parts_at_first_ = 0;
  /// For each part, the things that make it demanded after a step.
  std::vector<std::vector<Term>> causes_;
};

/// Returns a least part of the list of which `is_enough` is still true.
std::vector<Id> least_of(
    std::vector<Id> list,
    const std::function<bool(const std::vector<Id>&)>& is_enough);

std::vector<std::string> names_of(const Contract& contract,
                                  const std::vector<Id>& items);

}  // namespace mondex::contract
