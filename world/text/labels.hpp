// Writes purses, payments, messages and steps as scenario files do.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "spec/table.hpp"
#include "world/text/names.hpp"

namespace mondex::world {

/// "alice" for 1, "bob" for 2, and so on.
std::string stock_name(std::uint64_t number);

/// What goes before a field's value, such as "balance ". A status needs
/// nothing.
std::string heading(const spec::FieldRow& field);

/// What people call the purses, operations and messages of a run. A name that
/// has no label prints as its number.
class Labels {
 public:
  Labels() = default;
  explicit Labels(const spec::Table& table) : table_(table) {}

  /// Calls the names 1 to `count` by their stock names.
  static Labels stock(std::uint64_t count, const spec::Table& table);

  [[nodiscard]] const spec::Table& table() const { return table_; }
  [[nodiscard]] std::string_view word(spec::Op op) const {
    return table_[op].word;
  }
  [[nodiscard]] std::string_view word(Kind kind) const;

  void add(std::uint64_t name, std::string label);
  [[nodiscard]] const auto& by_name() const { return by_name_; }

  [[nodiscard]] std::string text(std::uint64_t name) const;
  /// `alice>bob:3@0,1`: payer, payee, value and their sequence numbers.
  [[nodiscard]] std::string text(const Payment<>& payment) const;
  [[nodiscard]] std::string text(const Log<>& log) const;
  [[nodiscard]] std::string text(const Message<>& message) const;
  [[nodiscard]] std::string text(const spec::Clear<>& clear) const;
  /// Balance, status, payment, next number and log, and then a protocol's own
  /// fields.
  [[nodiscard]] std::string text(const spec::ModelPurse<>& purse) const;
  /// What one field of the purse holds. A set is in brackets.
  [[nodiscard]] std::string text(const spec::FieldRow& field,
                                 const spec::ModelPurse<>& purse) const;
  /// A protocol that starts from nothing has no use for most of our fields, so
  /// those are shown only once they hold something.
  [[nodiscard]] bool shows(const spec::FieldRow& field,
                           const spec::ModelPurse<>& purse) const;
  /// The step as a line of a scenario file.
  [[nodiscard]] std::string text(const spec::Step<>& step) const;

  /// Each has a space before it.
  [[nodiscard]] std::string own_arguments(const spec::Step<>& step) const;

 private:
  [[nodiscard]] std::string word_text(const spec::FieldRow& field,
                                      std::uint64_t word) const;

  [[nodiscard]] std::string arguments(const spec::Step<>& step) const;

  spec::Table table_;
  std::map<std::uint64_t, std::string> by_name_;
};

std::string text(const Limits<>& limits);

}  // namespace mondex::world
