// A contract: its declared names, and its clauses, rights and duties.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/contract/language/clauses.hpp"

namespace mondex::contract {

inline constexpr std::size_t kMaxRulesBytes = 1U << 20U;
inline constexpr std::size_t kMaxItems = 1000;
inline constexpr std::size_t kMaxProps = 64;
inline constexpr std::uint32_t kMaxUses = 1'000'000;
inline constexpr int kMaxNesting = 100;

/// Names, numbered in the order of their declaration.
class Names {
 public:
  Id add(std::string_view name);
  [[nodiscard]] std::optional<Id> find(std::string_view name) const;
  [[nodiscard]] const std::vector<std::string>& list() const { return list_; }
  const std::string& operator[](Id id) const { return list_[id]; }

 private:
  std::vector<std::string> list_;
  std::map<std::string, Id, std::less<>> ids_;
};

/// One named statement of a contract. A pending one waits to be enacted.
struct Item {
  enum class Kind : std::uint8_t { clause, right, duty };
  Kind kind{};
  bool pending = false;
  Clause clause = kTrue;
  std::set<Id> actions;  ///< of a right or a duty
  /// Does it only give or deny the power to change the contract? That is so if
  /// the whole clause is `always P(change)` or `always F(change)`.
  bool power = false;
  std::uint32_t uses = 1;  ///< that a right allows
};

/// An action that changes the contract. Its name has the form `who_verb_item`.
struct Change {
  enum class Verb : std::uint8_t { enact, cancel, withdraw };
  Verb verb{};
  Id item = 0;
};

/// All that some clauses can tell of a step and of the moment before it.
struct Mentions {
  /// Each action, with the most repeats of it that a guard asks for.
  std::map<Id, std::size_t> actions;
  std::set<Id> props;
  std::set<Id> questions;  ///< The atoms that only a model can answer.
};

struct Contract {
  Names actions;
  Names props;
  Names names;  ///< of the items
  std::vector<Item> items;
  std::vector<std::set<Id>> exclusive;
  /// For each action, the numbers of the exclusive lists that have it.
  std::multimap<Id, std::size_t> lists_of;
  Clauses clauses;

  [[nodiscard]] std::optional<Change> change(std::string_view action) const;
  /// Is the step free of actions that exclude each other?
  [[nodiscard]] bool allows(const Step& step) const;
  /// Returns the clauses that are in force from the start, except those that
  /// give or deny the power to change the contract.
  [[nodiscard]] std::vector<Id> initial_clauses() const;
  [[nodiscard]] Mentions mentions(const std::vector<Id>& in_items) const;
  /// Writes a step as `a&b`, or as `-` if it is empty.
  [[nodiscard]] std::string text(const Step& step) const;
  /// Writes the propositions that hold, like `high? late?`.
  [[nodiscard]] std::string text(Props holding) const;
};

/// Takes UTF-8 with LF line ends. Throws Error: "line:column: cause".
Contract parse_contract(std::string_view text);

}  // namespace mondex::contract
