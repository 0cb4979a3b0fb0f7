// The part of the contract parser that reads action expressions and conditions.
// It has one function for each rule of the grammar in
// docs/contract-reference.md.
#pragma once

#include <optional>
#include <set>

#include "tools/contract/language/contract.hpp"
#include "tools/contract/language/lexer.hpp"

namespace mondex::contract {

class ActionParser {
 protected:
  explicit ActionParser(std::string_view text) : in_(text) {}

  /// Reads an action expression in these brackets.
  Words between(std::string_view open, std::string_view close);
  Id action();

  /// Is there nothing but propositions and connectives from here to a `=>`?
  [[nodiscard]] bool sees_condition() const;
  /// Returns tests that pass if the condition is true or, if `negated`, false.
  Words condition(bool negated);

  /// Reports a mistake in the name that was just read.
  [[noreturn]] void fail_here(const char* cause);
  /// Blames the token at `sign` if `build` fails.
  Words located(std::size_t sign, const std::function<Words()>& build);

  /// Counts one level of nesting while it lives.
  class Nested {
   public:
    explicit Nested(ActionParser& parser);
    ~Nested() { --depth_; }

   private:
    int& depth_;
  };

  Lexer in_;
  Contract contract_;
  Clauses& make_ = contract_.clauses;
  /// The clauses that would be powers over the changes named so far.
  std::set<Clause> powers_;
  /// Where this item names a change, other than in a permission.
  std::optional<std::size_t> change_at_;

 private:
  Words sequence();
  Words repetition();
  Words together();
  Words basic();
  Words single_action();
  Words proposition();
  Words test(bool negated);
  bool accept_undeclared(std::string_view word);

  int depth_ = 0;
};

}  // namespace mondex::contract
