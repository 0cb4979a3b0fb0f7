// One function for each rule of the grammar in docs/contract-reference.md, down
// to `unit`. ActionParser has the rest.
#include <algorithm>
#include <array>
#include <charconv>

#include "tools/contract/language/action_parser.hpp"

namespace mondex::contract {
namespace {

// Reading a contract may spend this much work, a fraction of a second.
constexpr std::uint64_t kWorkToRead = 20'000'000;

class Parser : ActionParser {
 public:
  explicit Parser(std::string_view text) : ActionParser(text) {}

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
    } catch (const world::Inconclusive& error) {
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
    if (in_.peek().starts_with("O_") || in_.peek().starts_with("F_"))
      in_.fail_at(in_.position(), "a reparation goes last, as in O(a) else R");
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
      const Words at_once = located(sign, [&] {
        return make_.together(all, more, "xor of permissions");
      });
      only_one = make_.both(only_one, make_.forbidden(at_once, kFalse));
      all = make_.choice(std::move(all), more);
    }
    return make_.both(make_.permitted(all), only_one);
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
};

}  // namespace

Contract parse_contract(std::string_view text) { return Parser(text).parse(); }

}  // namespace mondex::contract
