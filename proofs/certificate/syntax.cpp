#include "proofs/certificate/syntax.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>

namespace mondex::certificate {
namespace {

struct Infix {
  std::string_view sign;
  int level;  ///< As in Coq, a lower one binds tighter.
  const char* function;
};

constexpr auto kInfixes = std::to_array<Infix>({{"==>", 75, "implb"},
                                                {"==", 70, "same"},
                                                {"=?", 70, "Z.eqb"},
                                                {"<=?", 70, "Z.leb"},
                                                {"<?", 70, "Z.ltb"},
                                                {"|>", 65, ""},
                                                {"||", 50, "orb"},
                                                {"+", 50, "Z.add"},
                                                {"-", 50, "Z.sub"},
                                                {"&&", 40, "andb"},
                                                {"*", 40, "Z.mul"},
                                                {"/", 40, "Z.div"},
                                                {"mod", 40, "Z.modulo"}});
constexpr int kLoosest = 100;

bool is_letter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' ||
         c == '\'';
}

std::size_t token_length(std::string_view text) {
  if (is_letter(text.front()))
    return static_cast<std::size_t>(std::ranges::find_if_not(text, is_letter) -
                                    text.begin());
  for (const std::string_view sign :
       {"==>", "<=?", "==", "=?", "<?", "|>", "||", "&&", ":=", "=>", "->",
        "{|", "|}"}) {
    if (text.starts_with(sign)) return sign.size();
  }
  return 1;
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const bool is_comment = text.starts_with("(*");
    const std::size_t length =
        is_comment ? text.find("*)") + 2 : token_length(text);
    if (!is_comment && text.front() > ' ')
      tokens.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return tokens;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(tokens_of(text)) {}

  Source source() && {
    while (!peek().empty()) {
      const std::string word = take();
      if (word == "Record") record();
      if (word == "Definition") definition();
    }
    return std::move(source_);
  }

  Expression expression(int loosest = kLoosest) {
    Expression left = operand();
    for (;;) {
      const auto* infix = std::ranges::find(kInfixes, peek(), &Infix::sign);
      if (infix == kInfixes.end() || infix->level > loosest) return left;
      take();
      const bool groups_right = infix->sign == "==>";
      Expression right = expression(infix->level - (groups_right ? 0 : 1));
      if (infix->sign == "|>") {
        right.parts.push_back(std::move(left));
        left = std::move(right);
      } else {
        left = {infix->function, {std::move(left), std::move(right)}};
      }
    }
  }

 private:
  [[nodiscard]] std::string_view peek() const {
    return at_ < tokens_.size() ? tokens_[at_] : "";
  }
  std::string take() { return std::string(tokens_.at(at_++)); }
  bool accept(std::string_view token) {
    if (peek() != token) return false;
    ++at_;
    return true;
  }
  Expression up_to(std::string_view token) {
    Expression read = expression();
    if (accept(token)) return read;
    throw std::logic_error("the certificate has '" + std::string(peek()) +
                           "' in place of '" + std::string(token) + "'");
  }

  /// Reads `a b : T`.
  void typed_names(std::vector<Binder>& into) {
    std::vector<std::string> names;
    while (!accept(":")) names.push_back(take());
    Binder type{.type = take()};
    for (; accept("->"); ++type.arity) type.type = take();
    for (const std::string& name : names)
      into.push_back({name, type.type, type.arity});
  }

  std::vector<Binder> binders() {
    std::vector<Binder> read;
    for (; accept("("); accept(")")) typed_names(read);
    return read;
  }

  void record() {
    const std::string type = take();
    accept(":=");
    const std::string constructor = take();
    source_.records[constructor] = type;
    std::vector<Binder> fields;
    while (accept("{") || accept(";")) typed_names(fields);
    for (std::size_t i = 0; i < fields.size(); ++i)
      source_.fields[fields[i].name] = {fields[i], constructor, i};
  }

  void definition() {
    const std::string name = take();
    Definition read{binders()};
    if (!accept(":")) return;
    read.result = take();
    if (read.result == "Prop" || !accept(":=")) return;
    read.body = up_to(".");
    source_.definitions[name] = std::move(read);
  }

  Expression operand() {
    if (accept("if"))
      return {"if", {up_to("then"), up_to("else"), expression()}};
    if (accept("match")) return match();
    if (accept("let")) {
      const Binder bound{take()};
      accept(":=");
      return {"let", {up_to("in"), expression()}, {bound}};
    }
    if (accept("fun")) {
      const std::vector<Binder> bound = binders();
      accept("=>");
      return {"fun", {expression()}, bound};
    }
    Expression applied = simple();
    while (begins_argument()) applied.parts.push_back(simple());
    return applied;
  }

  [[nodiscard]] bool begins_argument() const {
    static const std::set<std::string_view> kKeywords{"then", "else", "in",
                                                      "with", "end",  "mod"};
    return peek() == "(" || (!peek().empty() && is_letter(peek().front()) &&
                             !kKeywords.contains(peek()));
  }

  Expression simple() {
    if (accept("(")) return up_to(")");
    if (!accept("{|")) return {take()};
    // The fields must be in the order of the record.
    Expression made{source_.fields.at(std::string(peek())).constructor};
    for (bool more = true; more; more = take() == ";") {
      take();
      accept(":=");
      made.parts.push_back(expression());
    }
    return made;
  }

  Expression match() {
    Expression read{"match", {up_to("with")}};
    while (accept("|")) {
      Expression arm{take()};
      while (!accept("=>")) arm.binders.push_back({take()});
      arm.parts.push_back(expression());
      read.parts.push_back(std::move(arm));
    }
    accept("end");
    return read;
  }

  std::vector<std::string_view> tokens_;
  std::size_t at_ = 0;
  Source source_;
};

}  // namespace

Source read_source(std::string_view text) { return Parser(text).source(); }

Expression read_expression(std::string_view text) {
  return Parser(text).expression();
}

}  // namespace mondex::certificate
