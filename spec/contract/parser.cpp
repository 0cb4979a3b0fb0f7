// One function for each rule of the grammar in docs/contracts.md.
#include <algorithm>
#include <array>
#include <charconv>

#include "spec/contract/contract.hpp"
#include "spec/contract/lexer.hpp"

namespace mondex::spec::contract {
namespace {

// Reading a contract may spend this much work, a fraction of a second.
constexpr std::uint64_t kWorkToRead = 20'000'000;

class Parser {
 public:
  explicit Parser(std::string_view text) : in_(text) {}

  Contract parse() {
    make_.allow(kWorkToRead);
    // Names come first, so that they can be used before their declarations.
    while (!in_.at_end()) read_names();
    in_.read_logic_signs([&](std::string_view word) {
      return contract_.actions.find(word) || contract_.props.find(word) ||
             contract_.names.find(word) || contract_.change(word);
    });
    try {
      while (!in_.at_end()) statement();
    } catch (const TooComplex& error) {
      in_.fail_at(in_.position() - 1, error.what());
    }
    if (contract_.items.empty()) in_.expected("a rule, like 'once: F(a);',");
    make_.allow(kWorkForASearch);
    return std::move(contract_);
  }

 private:
  // Statements.

  bool starts(std::string_view keyword) {
    return !in_.sees(":", 1) && in_.accept(keyword);
  }

  void read_names() {
    if (starts("actions")) {
      declare(contract_.actions, contract_.props);
    } else if (starts("props")) {
      declare(contract_.props, contract_.actions);
    } else if (!starts("exclusive")) {
      starts("pending");
      const std::string_view name = in_.name("a declaration or a rule's name");
      if (contract_.names.find(name)) fail_here("is the name of another rule");
      if (contract_.names.add(name) == kMaxItems)
        fail_here("is one rule more than 1000");
      in_.expect(":");
    }
    // A missing semicolon is for the second reading to report.
    while (!in_.at_end() && !in_.accept(";")) in_.move_to(in_.position() + 1);
  }

  void declare(Names& names, const Names& others) {
    do {
      if (in_.sees(":", 1) || in_.sees("actions") || in_.sees("props") ||
          in_.sees("exclusive"))
        in_.expected("';'");
      if (in_.sees("any")) in_.expected("a name that is no keyword");
      const std::string_view name = in_.name("a name or ';'");
      if (others.find(name)) fail_here("is both an action and a proposition");
      names.add(name);
      if (contract_.props.list().size() > kMaxProps)
        fail_here("is one proposition more than 64");
    } while (!in_.sees(";"));
  }

  void statement() {
    if (starts("actions") || starts("props")) {
      while (!in_.sees(";")) in_.name("a name");
    } else if (starts("exclusive")) {
      std::set<Id>& group = contract_.exclusive.emplace_back();
      do group.insert(action());
      while (!in_.sees(";"));
      for (const Id each : group)
        contract_.lists_of.emplace(each, contract_.exclusive.size());
    } else {
      item();
    }
    in_.expect(";");
  }

  void item() {
    Item item{.pending = starts("pending")};
    in_.name("a name");
    in_.expect(":");
    change_at_.reset();
    if (in_.accept("right")) {
      item.kind = Item::Kind::right;
      item.uses = uses();
      do item.actions.insert(action());
      while (in_.accept("|"));
    } else if (in_.accept("duty")) {
      item.kind = Item::Kind::duty;
      item.actions = {action()};
    } else {
      item.clause = clause();
      item.power = powers_.contains(item.clause);
    }
    // A change is never shown to the clauses as a step, so any other clause
    // about one would silently never apply.
    if (change_at_ && !item.power) {
      in_.move_to(*change_at_ + 1);
      fail_here(
          "is a change; only a whole rule 'always F(it)' can forbid it, and "
          "nothing can demand or test it");
    }
    contract_.items.push_back(item);
  }

  /// A number may also be an action's name, but then no name follows it.
  std::uint32_t uses() {
    const std::string_view word = in_.peek();
    std::uint32_t count = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), count);
    if (end != word.end() || !in_.sees_name(1)) return 1;
    in_.name("a number");
    if (error != std::errc{} || count > kMaxUses)
      fail_here("is more than 1,000,000 uses");
    return count;
  }

  // Clauses.

  Clause clause() {
    Clause some = conjunction();
    while (in_.accept("or")) some = make_.either(some, conjunction());
    return some;
  }

  Clause conjunction() {
    Clause all = until();
    while (in_.accept("and")) all = make_.both(all, until());
    return all;
  }

  Clause until() {
    const Clause first = unit();
    if (!in_.accept("until") && !in_.accept("U")) return first;
    const Nested nested(*this);
    return make_.until(first, until());
  }

  Clause unit() {
    const Nested nested(*this);
    if (sees_condition()) return implication();
    if (in_.accept("always") || accept_pair("[", "]"))
      return make_.always(unit());
    if (in_.accept("eventually") || accept_pair("<", ">"))
      return make_.until(kTrue, unit());
    if (in_.accept("next")) return make_.box(make_.any(), unit());
    if (in_.accept("true")) return kTrue;
    if (in_.accept("false")) return kFalse;
    if (in_.accept("O")) return obligation();
    if (in_.accept("P")) {
      // A permission may name a change anywhere. If it does not amount to a
      // power, the change is simply refused, so nothing is silently ignored.
      const auto earlier = change_at_;
      const Clause permitted = permission();
      change_at_ = earlier;
      return permitted;
    }
    if (in_.accept("F")) {
      const Words words = between("(", ")");
      return make_.forbidden(words, reparation());
    }
    if (in_.sees("[") || in_.sees("<")) {
      const bool box = in_.sees("[");
      const Words words = box ? between("[", "]") : between("<", ">");
      return box ? make_.box(words, unit()) : make_.diamond(words, unit());
    }
    if (!in_.accept("("))
      in_.expected("a clause, such as O(...), F(...), P(...) or always,");
    const Clause inner = clause();
    in_.expect(")");
    return inner;
  }

  bool accept_pair(std::string_view open, std::string_view close) {
    return in_.sees(close, 1) && in_.accept(open) && in_.accept(close);
  }

  Clause reparation() { return in_.accept("else") ? unit() : kFalse; }

  Clause obligation() {
    std::vector<Words> choices{between("(", ")")};
    while (in_.accept("xor")) {
      in_.expect("O");
      choices.push_back(between("(", ")"));
    }
    return choices.size() == 1 ? make_.obliged(choices[0], reparation())
                               : make_.one_of(choices);
  }

  Clause permission() {
    Words all = between("(", ")");
    Clause only_one = kTrue;
    for (std::size_t sign = in_.position(); in_.accept("xor");
         sign = in_.position()) {
      in_.expect("P");
      const Words more = between("(", ")");
      const Words at_once =
          located(sign, [&] { return make_.together(all, more); });
      only_one = make_.both(only_one, make_.forbidden(at_once, kFalse));
      all = make_.choice(std::move(all), more);
    }
    return make_.both(make_.permitted(all), only_one);
  }

  // Implications.

  /// Is there nothing but propositions and connectives from here to a `=>`?
  [[nodiscard]] bool sees_condition() const {
    int open = 0;
    for (std::size_t i = 0; open >= 0 && open < kMaxNesting; ++i) {
      const auto sees = [&](const char* sign) { return in_.sees(sign, i); };
      if (sees("=>")) return open == 0;
      open += static_cast<int>(sees("(")) - static_cast<int>(sees(")"));
      if (std::ranges::none_of(std::array{"(", ")", "!", "?", "&", "and", "or"},
                               sees) &&
          !contract_.props.find(in_.peek(i)) &&
          !(in_.sees_name(i) && in_.sees("=>", i + 1))) {
        break;
      }
    }
    return false;
  }

  Clause implication() {
    const Words tests = condition(false);
    in_.expect("=>");
    const Clause then = unit();
    // Logicians read the rest as part of the `=>`, and writers of lists do not.
    if (std::ranges::any_of(std::array{"and", "or", "until", "U"},
                            [&](const char* word) { return in_.sees(word); })) {
      in_.fail_at(in_.position(),
                  "it is unclear how far the '=>' reaches; write (t => C) "
                  "and D, or t => (C and D)");
    }
    return make_.box(tests, then);
  }

  /// Returns tests that pass if the condition is true or, if `negated`, false.
  Words condition(bool negated) {
    const auto join = [&](bool both, const Words& a, const Words& b) {
      return both != negated ? make_.sequence(a, b) : make_.choice(a, b);
    };
    Words all = test(negated);
    while (in_.accept("and") || in_.accept("&"))
      all = join(true, all, test(negated));
    if (!in_.accept("or")) return all;
    const Nested nested(*this);
    return join(false, all, condition(negated));
  }

  Words test(bool negated) {
    const Nested nested(*this);
    if (in_.accept("!")) return test(!negated);
    if (in_.accept("(")) {
      Words inner = condition(negated);
      in_.expect(")");
      return inner;
    }
    const Words holds = proposition();
    in_.accept("?");
    return negated ? make_.negation(holds) : holds;
  }

  // Action expressions.

  Words between(std::string_view open, std::string_view close) {
    in_.expect(open);
    Words words = sequence();
    while (in_.accept("+")) words = make_.choice(std::move(words), sequence());
    in_.expect(close);
    return words;
  }

  Words sequence() {
    Words words = repetition();
    while (in_.accept(".")) words = make_.sequence(words, repetition());
    return words;
  }

  Words repetition() {
    const Words once = together();
    return in_.accept("*") ? make_.star(once) : once;
  }

  Words together() {
    Words words = basic();
    for (std::size_t sign = in_.position(); in_.accept("&");
         sign = in_.position()) {
      const Words more = basic();
      words = located(sign, [&] { return make_.together(words, more); });
    }
    return words;
  }

  Words basic() {
    const Nested nested(*this);
    const std::size_t sign = in_.position();
    if (in_.sees("(")) return between("(", ")");
    if (in_.accept("any") || accept_undeclared("1")) return make_.any();
    if (accept_undeclared("0")) return make_.negation(make_.any());
    if (in_.accept("!")) {
      const Words inner = basic();
      return located(sign, [&] { return make_.negation(inner); });
    }
    if (!in_.sees("?", 1)) return single_action();
    Words holds = proposition();
    in_.expect("?");
    return holds;
  }

  /// The papers write 1 for any step and 0 for none.
  bool accept_undeclared(std::string_view word) {
    return !contract_.actions.find(word) && !contract_.props.find(word) &&
           in_.accept(word);
  }

  Words proposition() {
    const auto prop = contract_.props.find(in_.name("a proposition"));
    if (!prop) fail_here("is not declared under 'props'");
    return Actions::test(*prop);
  }

  Words single_action() {
    const Id id = action();
    Words words = make_.action(id);
    if (contract_.change(contract_.actions[id])) {
      powers_.insert({make_.always(make_.permitted(words)),
                      make_.always(make_.forbidden(words, kFalse))});
    }
    return words;
  }

  Id action() {
    const std::string_view name = in_.name("an action");
    if (contract_.props.find(name))
      fail_here("is a proposition; test it with '?'");
    if (contract_.change(name)) {
      change_at_ = in_.position() - 1;
    } else if (!contract_.actions.find(name)) {
      fail_here("is not declared under 'actions'");
    }
    return contract_.actions.add(name);
  }

  // Errors.

  /// Reports a mistake in the name that was just read.
  [[noreturn]] void fail_here(const char* cause) {
    in_.move_to(in_.position() - 1);
    in_.fail_at(in_.position(), "'" + std::string(in_.peek()) + "' " + cause);
  }

  Words located(std::size_t sign, const std::function<Words()>& build) {
    try {
      return build();
    } catch (const Error& error) {
      in_.fail_at(sign, error.what());
    }
  }

  struct Nested {
    int& depth;
    explicit Nested(Parser& parser) : depth(parser.depth_) {
      if (++depth > kMaxNesting)
        throw TooComplex("a rule is nested more than 100 deep");
    }
    ~Nested() { --depth; }
  };

  Lexer in_;
  Contract contract_;
  Clauses& make_ = contract_.clauses;
  std::set<Clause> powers_;
  /// Where this item names a change, other than in a permission.
  std::optional<std::size_t> change_at_;
  int depth_ = 0;
};

}  // namespace

Contract parse_contract(std::string_view text) { return Parser(text).parse(); }

}  // namespace mondex::spec::contract
