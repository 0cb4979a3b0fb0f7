// What every engine takes: the rules of a purse, and the table of the
// operations that run them.
#pragma once

#include <functional>
#include <set>
#include <span>

#include "spec/statement.hpp"
#include "spec/table.hpp"

namespace mondex::spec {

/// The rule of an operation that a variant adds. If its table stands alone, the
/// purse must be a ModelPurse.
template <class D>
using AddedRule = std::function<Reply<D>(Purse<D>&, const Step<D>&)>;

/// What safety claims of every protocol. A property is claimed as
/// `property/NAME`.
inline constexpr const char* kNoCreation = "no-creation";
inline constexpr const char* kAsAsked = "as-asked";
inline constexpr const char* kRecoverable = "recoverable";
inline constexpr std::string_view kProperty = "property/";

using Claims = std::set<std::string, std::less<>>;

/// A protocol is cheap to copy, and what it refers to must outlive it.
template <class D = Native>
struct Protocol {
  const Rules<D>* rules;
  Table table;
  std::span<const AddedRule<D>> added;  ///< These run from Op::first_added on.
  /// What a variant claims of every reachable world, and the facts that it
  /// offers to the search for an invariant.
  Statements<D> properties;
  Statements<D> hints;

  /// The claims that the engines are to check, or null for all.
  const Claims* only = nullptr;

  /// Rules alone stand for those rules under our own table.
  Protocol(const Rules<D>& purse_rules) : rules(&purse_rules) {}

  [[nodiscard]] bool checks(std::string_view claim) const {
    return only == nullptr || only->contains(claim);
  }
  [[nodiscard]] bool claims(const std::string& property) const {
    return only == nullptr || only->contains(std::string(kProperty) + property);
  }

  [[nodiscard]] std::vector<std::string> all_claims() const {
    std::vector<std::string> all{kNoCreation, kAsAsked, kRecoverable};
    properties.for_each([&](const auto& each) {
      all.push_back(std::string(kProperty) + each.name);
    });
    return all;
  }

  Reply<D> run(Purse<D>& purse, const Step<D>& step) const {
    if (is_ours(step.op)) return call(*rules, purse, step);
    return added[number_of(step.op) - number_of(Op::first_added)](purse, step);
  }
};

}  // namespace mondex::spec
