// A bounded scenario: a world small enough to search, and what may happen in
// it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "spec/step.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::world {

inline constexpr std::uint32_t kMaxBoundedPurses = 8;
/// The most starts of one kind in each state: purses x max_value x max_seq.
inline constexpr std::uint64_t kMaxStarts = 4096;

/// The purses are named 1 to `purses`, and all begin alike.
struct Bounds {
  std::uint32_t purses = 2;
  std::uint32_t max_seq = 2;
  std::uint64_t max_value = 1;
  std::uint64_t balance = 1;
  std::uint32_t log_capacity = 2;
  bool issuer = true;
  std::optional<std::uint64_t> max_balance;  ///< or purses x balance

  /// Throws BadInput, naming the flag at fault.
  void validate() const;

  [[nodiscard]] Limits<> limits() const;
  [[nodiscard]] Purse<> initial_purse(Native::Name n) const;
  /// The steps that n may get in any state: those with no protected message.
  [[nodiscard]] std::vector<spec::Step<>> unprotected_steps(
      const spec::Table& table, Native::Name n) const;
  /// The step with each choice of its operation's own arguments. Throws
  /// BadInput if there are too many.
  [[nodiscard]] std::vector<spec::Step<>> with_arguments(
      const spec::Table& table, const spec::Step<>& step) const;
  /// The issuer's `authorise` steps, given the archive of n.
  [[nodiscard]] std::vector<spec::Step<>> authorisations(
      Native::Name n, const std::vector<Payment<>>& archive) const;
  /// These steps in this world, for `replay`.
  [[nodiscard]] Scenario scenario(const spec::Table& table,
                                  const std::vector<spec::Step<>>& steps) const;
  /// The flags that ask for this scenario.
  [[nodiscard]] std::string flags() const;

 private:
  [[nodiscard]] std::vector<Payment<>> payments_of(Native::Name n) const;
  [[nodiscard]] std::vector<spec::Words<Native>> choices_for(
      const spec::FieldRow& argument, Native::Name actor) const;
};

/// Two purses with the issuer, and three without.
inline constexpr std::array<Bounds, 2> kDefaultBounds{
    {{2, 2, 2, 1, 1, true}, {3, 2, 1, 1, 1, false}}};

}  // namespace mondex::world
