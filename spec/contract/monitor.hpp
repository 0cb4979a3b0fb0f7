// Follows one run against a contract that may change on the way.
#pragma once

#include <deque>

#include "spec/contract/rights.hpp"

namespace mondex::spec::contract {

/// Copies share the contract, which must outlive them.
class Monitor {
 public:
  struct Result {
    std::string refusal;  ///< why the step did not happen, if it did not
    std::vector<std::string> violated;  ///< the clauses that it broke
    bool changed = false;               ///< is the monitor in another state?
  };

  Monitor(Contract& contract, Enforcement enforcement);

  Result step(const Step& step, Props props);
  /// `action` is one for which `Contract::change` gives `change`. Throws Error
  /// if its item is in no state for it.
  Result change(std::string_view action, Change change);

  /// The clauses that were false from the start, or on being enacted.
  std::vector<std::string> take_violations();
  /// The items that would be unmet if the run ended here.
  [[nodiscard]] std::vector<std::string> unmet(Props props) const;

 private:
  enum class Life : std::uint8_t { pending, active, ended };

  void start(Id item);
  [[nodiscard]] bool has_power(std::string_view action) const;

  Contract* contract_;
  Rights rights_;
  std::vector<Life> lives_;
  /// By item. A withdrawn clause stays as its spillover, which nothing can end.
  std::map<Id, Clause> residuals_;
  std::deque<Id> duties_;  ///< oldest first
};

}  // namespace mondex::spec::contract
