#include "spec/contract/lexer.hpp"

#include <algorithm>
#include <cctype>

#include "spec/contract/actions.hpp"

namespace mondex::spec::contract {
namespace {

constexpr std::size_t kMaxNameBytes = 200;

bool in_name(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_' || c >= 0x80;
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) {
  std::size_t last_end = 0;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at + 1;
    if (text[at] == '#') {
      end = std::min(text.find('\n', at), text.size());
    } else if (std::isspace(static_cast<unsigned char>(text[at])) == 0) {
      const auto name_at = [&](std::size_t i) {
        return in_name(static_cast<unsigned char>(text[i]));
      };
      while (name_at(at) && end < text.size() && name_at(end)) ++end;
      tokens_.push_back(text.substr(at, end - at));
      if (end - at > kMaxNameBytes)
        fail_at(tokens_.size() - 1, "a name has at most 200 bytes");
      last_end = end;
    }
    at = end;
  }
  tokens_.push_back(text.substr(last_end, 0));
}

std::string_view Lexer::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

bool Lexer::sees(std::string_view word, std::size_t ahead) const {
  if (word.size() == 1) return peek(ahead) == word;
  return std::ranges::equal(peek(ahead), word, [](unsigned char a, char b) {
    return std::tolower(a) == b;
  });
}

bool Lexer::accept(std::string_view word) {
  const bool seen = sees(word);
  if (seen) ++next_;
  return seen;
}

void Lexer::expect(std::string_view word) {
  if (!accept(word)) expected("'" + std::string(word) + "'");
}

std::string_view Lexer::name(const char* what) {
  if (at_end() || !in_name(static_cast<unsigned char>(peek()[0])))
    expected(what);
  return tokens_[next_++];
}

void Lexer::expected(const std::string& what) const {
  fail_at(next_, "expected " + what + " but found " +
                     (at_end() ? "the end of the file"
                               : "'" + std::string(peek()) + "'"));
}

void Lexer::fail_at(std::size_t position, const std::string& cause) const {
  const auto offset = tokens_[position].data() - text_.data();
  const auto before = text_.substr(0, static_cast<std::size_t>(offset));
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](unsigned char c) {
    return (c & 0xC0U) != 0x80;
  };
  throw Error(
      std::to_string(1 + std::ranges::count(before, '\n')) + ":" +
      std::to_string(1 + std::ranges::count_if(line, starts_character)) + ": " +
      cause);
}

}  // namespace mondex::spec::contract
