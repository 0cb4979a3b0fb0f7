#include "tools/variants/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <sstream>

namespace mondex::variants {
namespace {

std::string_view first_line(std::string_view text) {
  return text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// A marker reads: # LINE "FILE" FLAGS
bool is_line_marker(std::string_view line) {
  return line.size() > 2 && line.starts_with("# ") && is_digit(line[2]);
}

/// A number may have apostrophes between its digits.
std::size_t word_length(std::string_view text) {
  const auto in_word = [number = is_digit(text[0])](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c > 127 || (number && c == '\'');
  };
  return static_cast<std::size_t>(std::ranges::find_if_not(text, in_word) -
                                  text.begin());
}

std::size_t quoted_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
    end += text[end] == '\\' ? 2U : 1U;
  }
  return end + 1;
}

std::size_t raw_string_length(std::string_view text) {
  const std::string delimiter(text.substr(1, text.find('(') - 1));
  const std::string close = ")" + delimiter + "\"";
  return std::min(text.find(close), text.size()) + close.size();
}

class Tokeniser {
 public:
  Tokeniser(std::string_view text, std::string_view ours)
      : rest_(text), ours_(ours) {}

  std::vector<Token> all() {
    while (!rest_.empty()) {
      if (is_line_marker(rest_)) {
        read_marker();
      } else if (!is_own_ || rest_[0] == '#') {
        take(first_line(rest_).size());
      } else {
        read_line();
      }
    }
    return std::move(tokens_);
  }

 private:
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    line_ += static_cast<std::size_t>(std::ranges::count(taken, '\n'));
    return taken;
  }

  void read_marker() {
    constexpr int kSystemHeader = 3;
    std::istringstream marker(
        std::string(take(first_line(rest_).size()).substr(1)));
    marker >> line_ >> std::quoted(file_);
    is_own_ = !file_.starts_with(ours_) && !file_.starts_with('<');
    for (int flag = 0; marker >> flag;) is_own_ &= flag != kSystemHeader;
  }

  void read_line() {
    while (!rest_.empty() && rest_[0] != '\n') {
      if (std::isspace(static_cast<unsigned char>(rest_[0])) != 0) {
        take(1);
      } else {
        read_token();
      }
    }
    take(1);
  }

  void read_token() {
    Token& token = tokens_.emplace_back(Token{{rest_[0]}, file_, line_});
    if (rest_[0] == '"' || rest_[0] == '\'') {
      take(quoted_length(rest_));
      return;
    }
    token.text = take(std::max<std::size_t>(word_length(rest_), 1));
    if (token.text.ends_with('R') && rest_.starts_with('"')) {
      take(raw_string_length(rest_));
    }
  }

  std::string_view rest_;
  std::string_view ours_;
  std::string file_;
  std::size_t line_ = 0;
  bool is_own_ = false;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> own_tokens(std::string_view preprocessed,
                              std::string_view ours) {
  return Tokeniser(preprocessed, ours).all();
}

std::set<std::uint64_t> literals_in(const std::vector<Token>& tokens) {
  std::set<std::uint64_t> literals;
  for (const Token& token : tokens) {
    std::string digits = token.text;
    if (!is_digit(digits[0])) continue;
    std::erase(digits, '\'');
    const bool binary = digits.starts_with("0b") || digits.starts_with("0B");
    literals.insert(binary ? std::strtoull(digits.c_str() + 2, nullptr, 2)
                           : std::strtoull(digits.c_str(), nullptr, 0));
  }
  return literals;
}

std::string without_line_markers(std::string_view preprocessed) {
  std::string kept;
  while (!preprocessed.empty()) {
    const std::string_view line = first_line(preprocessed);
    if (!is_line_marker(line)) kept += line;
    preprocessed.remove_prefix(line.size());
  }
  return kept;
}

}  // namespace mondex::variants
