#include "tools/contract/language/lexer.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "tools/contract/language/actions.hpp"

namespace mondex::contract {
namespace {

constexpr std::size_t kMaxNameBytes = 200;

struct Sign {
  std::string_view text;
  std::string_view meaning;
};

constexpr auto kLogicSigns = std::to_array<Sign>({
    {"∧", "and"},        {"∨", "or"},         {"⊕", "xor"},
    {"¬", "!"},          {"⊤", "true"},       {"⊥", "false"},
    {"□", "always"},     {"◻", "always"},     {"☐", "always"},
    {"◇", "eventually"}, {"◊", "eventually"}, {"♢", "eventually"},
    {"♦", "eventually"}, {"⋄", "eventually"}, {"○", "next"},
    {"◯", "next"},       {"→", "=>"},         {"⟶", "=>"},
    {"⇒", "=>"},         {"⟹", "=>"},         {"⊃", "=>"},
    {"·", "."},          {"⋅", "."},          {"∗", "*"},
    {"⋆", "*"},          {"×", "&"},          {"⟨", "<"},
    {"⟩", ">"},          {"\u3008", "<"},     {"\u3009", ">"},
    {"𝒰", "U"},          {"𝑈", "U"},          {"𝑂", "O"},
    {"𝒪", "O"},          {"𝐹", "F"},          {"ℱ", "F"},
    {"𝑃", "P"},          {"𝒫", "P"},
});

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
      const bool arrow =
          text.substr(at, 2) == "=>" || text.substr(at, 2) == "->";
      if (arrow) ++end;
      tokens_.push_back({text.substr(at, end - at), arrow ? "=>" : ""});
      if (end - at > kMaxNameBytes)
        fail_at(tokens_.size() - 1, "a name has at most 200 bytes");
      last_end = end;
    }
    at = end;
  }
  tokens_.push_back({text.substr(last_end, 0)});
}

void Lexer::read_logic_signs(
    const std::function<bool(std::string_view)>& is_name) {
  next_ = 0;
  const auto is_ascii = [](unsigned char c) { return c < 0x80; };
  for (const Token& each : std::exchange(tokens_, {})) {
    if (std::ranges::all_of(each.text, is_ascii) || is_name(each.text)) {
      tokens_.push_back(each);
    } else {
      add_pieces(each.text);
    }
  }
}

void Lexer::add_pieces(std::string_view word) {
  for (std::size_t at = 0; at < word.size();) {
    const auto* sign = std::ranges::find_if(kLogicSigns, [&](const Sign& each) {
      return word.substr(at).starts_with(each.text);
    });
    if (sign == kLogicSigns.end()) {
      ++at;
      continue;
    }
    if (at > 0) tokens_.push_back({word.substr(0, at)});
    tokens_.push_back({word.substr(at, sign->text.size()), sign->meaning});
    word.remove_prefix(std::exchange(at, 0) + sign->text.size());
  }
  if (!word.empty()) tokens_.push_back({word});
}

const Lexer::Token& Lexer::token(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

std::string_view Lexer::peek(std::size_t ahead) const {
  return token(ahead).text;
}

bool Lexer::sees(std::string_view word, std::size_t ahead) const {
  if (!token(ahead).meaning.empty()) return token(ahead).meaning == word;
  if (word.size() == 1) return peek(ahead) == word;
  return std::ranges::equal(peek(ahead), word, [](unsigned char a, char b) {
    return std::tolower(a) == b;
  });
}

bool Lexer::sees_name(std::size_t ahead) const {
  const auto& [text, meaning] = token(ahead);
  return !text.empty() && meaning.empty() &&
         in_name(static_cast<unsigned char>(text[0]));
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
  if (!sees_name()) expected(what);
  return tokens_[next_++].text;
}

void Lexer::expected(const std::string& what) const {
  fail_at(next_, "expected " + what + " but found " +
                     (at_end() ? "the end of the file"
                               : "'" + std::string(peek()) + "'"));
}

void Lexer::fail_at(std::size_t position, const std::string& cause) const {
  const auto offset = tokens_[position].text.data() - text_.data();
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

}  // namespace mondex::contract
