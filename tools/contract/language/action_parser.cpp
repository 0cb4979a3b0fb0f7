#include "tools/contract/language/action_parser.hpp"

#include <algorithm>
#include <array>

namespace mondex::contract {

Words ActionParser::between(std::string_view open, std::string_view close) {
  in_.expect(open);
  Words words = sequence();
  while (in_.accept("+")) words = make_.choice(std::move(words), sequence());
  if (in_.sees("xor"))
    in_.fail_at(in_.position(), "xor joins clauses, as in O(a) xor O(b)");
  in_.expect(close);
  return words;
}

Words ActionParser::sequence() {
  Words words = repetition();
  while (in_.accept(".")) words = make_.sequence(words, repetition());
  return words;
}

Words ActionParser::repetition() {
  const Words once = together();
  return in_.accept("*") ? make_.star(once) : once;
}

Words ActionParser::together() {
  Words words = basic();
  for (std::size_t sign = in_.position(); in_.accept("&");
       sign = in_.position()) {
    const Words more = basic();
    words = located(sign, [&] { return make_.together(words, more); });
  }
  return words;
}

Words ActionParser::basic() {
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

// The papers write 1 for any step and 0 for none.
bool ActionParser::accept_undeclared(std::string_view word) {
  return !contract_.actions.find(word) && !contract_.props.find(word) &&
         in_.accept(word);
}

Words ActionParser::proposition() {
  const auto prop = contract_.props.find(in_.name("a proposition"));
  if (!prop) fail_here("is not declared under 'props'");
  return Actions::test(*prop);
}

Words ActionParser::single_action() {
  const Id id = action();
  Words words = make_.action(id);
  if (contract_.change(contract_.actions[id])) {
    powers_.insert({make_.always(make_.permitted(words)),
                    make_.always(make_.forbidden(words, kFalse))});
  }
  return words;
}

Id ActionParser::action() {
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

// Conditions.

bool ActionParser::sees_condition() const {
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

Words ActionParser::condition(bool negated) {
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

Words ActionParser::test(bool negated) {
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

// Errors.

void ActionParser::fail_here(const char* cause) {
  in_.move_to(in_.position() - 1);
  in_.fail_at(in_.position(), "'" + std::string(in_.peek()) + "' " + cause);
}

Words ActionParser::located(std::size_t sign,
                            const std::function<Words()>& build) {
  try {
    return build();
  } catch (const Error& error) {
    in_.fail_at(sign, error.what());
  }
}

ActionParser::Nested::Nested(ActionParser& parser) : depth_(parser.depth_) {
  if (++depth_ > kMaxNesting)
    throw world::Inconclusive("a rule is nested more than 100 deep");
}

}  // namespace mondex::contract
