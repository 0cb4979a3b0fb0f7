// Follows one run against a contract that may change on the way.
#pragma once

#include <deque>

#include "tools/contract/language/rights.hpp"

namespace mondex::contract {

/// A monitor and its copies share one contract, which must outlive them.
class Monitor {
 public:
  struct Result {
    std::string refusal;  ///< why the step did not happen, if it did not
    std::vector<std::string> violated;  ///< the clauses that it broke
    bool changed = false;               ///< is the monitor in another state?
  };

  Monitor(Contract& contract, Enforcement enforcement);

  Result step(const Step& step, Props props);
  /// Changes the contract. `change` must be what `Contract::change` gives for
  /// `action`. Throws Error if the item cannot be changed in that way now.
  Result change(std::string_view action, Change change);

  /// Returns the names of the clauses that have become false, and stops
  /// following them. Call it once at first, for those that start out false.
  std::vector<std::string> take_violations();
  /// The items that would be unmet if the run ended here.
  [[nodiscard]] std::vector<std::string> unmet(Props props) const;
  /// Writes a contract that demands of further steps what this one still does.
  [[nodiscard]] std::string left() const;

 private:
  enum class Life : std::uint8_t { pending, active, ended };

  void start(Id item);
  [[nodiscard]] bool has_power(std::string_view action) const;
  void prepare_for_changes(std::vector<Item>& items) const;

  Contract* contract_;
  Rights rights_;
  std::vector<Life> lives_;
  /// What each clause still demands, by its item. A withdrawn clause stays here
  /// with what it had already set off, which no later change can remove.
  std::map<Id, Clause> residuals_;
  std::deque<Id> duties_;  ///< oldest first
};

}  // namespace mondex::contract
