// The words of one line of a text file, and errors that point at it.
#pragma once

#include <cstdint>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mondex::world {

/// A keyword without its letter case, hyphens and underscores.
std::string folded(std::string_view word);

/// A user's word in quotes, cut short if it is long.
std::string quoted(std::string_view word);

/// Reads a text one line at a time, skipping blank lines and # comments.
class LineReader {
 public:
  /// With `brackets`, a # between [ and ] begins no comment.
  LineReader(std::string_view text, std::string_view file,
             bool brackets = false)
      : rest_(text), file_(file), brackets_(brackets) {}

  /// Returns false at the end of the text. Fails if the last line has words
  /// left.
  bool next_line();

  [[nodiscard]] std::size_t line() const { return line_; }
  /// The line's words, with single spaces.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::span<const std::string_view> left() const {
    return std::span(words_).subspan(taken_);
  }

  /// `what` names the word for the error if there is none: "a balance".
  std::string_view take(std::string_view what);
  /// Takes all the words that are left, with their spaces as they are.
  std::string_view take_rest();
  /// Takes the next word if it is this keyword.
  bool accept(std::string_view keyword);
  std::uint64_t number(std::string_view what, std::uint64_t max,
                       std::uint64_t min = 0);
  /// A whole number of any size, without its leading zeros.
  std::string decimal();
  /// Takes the next word, which must be one of `words`, and returns its index.
  std::size_t one_of(std::string_view what,
                     const std::vector<std::string_view>& words);
  [[nodiscard]] std::uint64_t as_number(std::string_view word,
                                        std::string_view what,
                                        std::uint64_t max,
                                        std::uint64_t min = 0) const;

  /// Throws BadInput: "file:line: cause".
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string_view rest_;
  std::string_view file_;
  bool brackets_;
  std::size_t line_ = 0;
  std::vector<std::string_view> words_;
  std::size_t taken_ = 0;
};

}  // namespace mondex::world
