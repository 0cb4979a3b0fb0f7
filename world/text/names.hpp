// The protocol's own words for its values, as reports and scenario files use
// them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "spec/machines/abstract.hpp"
#include "spec/machines/intermediate.hpp"

namespace mondex::world {

std::string_view word(Status status);
std::string_view word(Kind kind);
std::string_view word(Refusal refusal);
std::string_view word(spec::Barrier barrier);
std::string_view word(spec::Op op);
std::string_view word(spec::intermediate::Op op);
std::string_view word(spec::abstract::Op op);

/// The name of the reason that a step was refused; empty if it was accepted.
std::string_view refusal_word(const spec::Effect<>& effect);
/// The same reason as a clause: "the value is above the balance".
std::string_view refusal_cause(const spec::Effect<>& effect);
std::string_view cause(Refusal refusal);

/// "alice" for 1, "bob" for 2, and so on.
std::string stock_name(std::uint64_t number);

/// What people call the purses in a run. Any other name prints as its number.
class Cast {
 public:
  /// Calls the names 1 to `count` by their stock names.
  static Cast stock(std::uint64_t count);

  void add(std::uint64_t name, std::string label);
  [[nodiscard]] const auto& labels() const { return labels_; }

  [[nodiscard]] std::string text(std::uint64_t name) const;
  /// `alice>bob:3@0,1`: payer, payee, value and their sequence numbers.
  [[nodiscard]] std::string text(const Payment<>& payment) const;
  [[nodiscard]] std::string text(const Log<>& log) const;
  [[nodiscard]] std::string text(const Message<>& message) const;
  [[nodiscard]] std::string text(const spec::Clear<>& clear) const;
  /// Balance, status, payment, next number and log.
  [[nodiscard]] std::string text(const Purse<>& purse) const;
  /// The step as a line of a scenario file.
  [[nodiscard]] std::string text(const spec::Step<>& step) const;

 private:
  std::map<std::uint64_t, std::string> labels_;
};

std::string text(const Limits<>& limits);

}  // namespace mondex::world
