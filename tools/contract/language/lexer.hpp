// Splits the text of a contract into words and signs.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace mondex::contract {

class Lexer {
 public:
  explicit Lexer(std::string_view text);

  /// Reads the signs of logic, such as ∧ and □, as the keywords that they stand
  /// for, except within a word that `is_name`. It goes back to the start.
  void read_logic_signs(const std::function<bool(std::string_view)>& is_name);

  [[nodiscard]] bool at_end() const { return peek().empty(); }
  /// Returns a token without taking it, or an empty one past the end.
  [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const;
  [[nodiscard]] std::size_t position() const { return next_; }
  void move_to(std::size_t position) { next_ = position; }

  /// Keywords ignore letter case, except O, F and P: `o` and `p` are names.
  [[nodiscard]] bool sees(std::string_view word, std::size_t ahead = 0) const;
  [[nodiscard]] bool sees_name(std::size_t ahead = 0) const;
  bool accept(std::string_view word);
  void expect(std::string_view word);
  /// Takes a name. `what`, such as "an action", goes in the error if none is
  /// next.
  std::string_view name(const char* what);

  // These throw Error: "line:column: cause".
  [[noreturn]] void expected(const std::string& what) const;
  [[noreturn]] void fail_at(std::size_t position,
                            const std::string& cause) const;

 private:
  struct Token {
    std::string_view text;
    std::string_view meaning;  ///< of a sign that has another spelling
  };

  [[nodiscard]] const Token& token(std::size_t ahead) const;
  void add_pieces(std::string_view word);

  std::string_view text_;
  std::vector<Token> tokens_;  ///< the last is empty
  std::size_t next_ = 0;
};

}  // namespace mondex::contract
