#include "tools/contract/language/writer.hpp"

#include <algorithm>

namespace mondex::contract {
namespace {

class Writer {
 public:
  explicit Writer(Contract& contract) : contract_(contract) {}

  std::string declarations() {
    const auto line = [&](const char* keyword, const auto& names, auto text) {
      if (names.empty()) return std::string();
      return keyword + joined(names, " ", text) + ";\n";
    };
    std::string text =
        line("actions ", contract_.actions.list(), std::identity{}) +
        line("props ", contract_.props.list(), std::identity{});
    for (const std::set<Id>& list : contract_.exclusive)
      text += line("exclusive ", list, [&](Id id) { return action(id); });
    return text;
  }

  std::string item(const Item& item) {
    if (item.kind == Item::Kind::clause) return clause(item.clause);
    const std::string actions =
        joined(item.actions, "|", [&](Id id) { return action(id); });
    if (item.kind == Item::Kind::duty) return "duty " + actions;
    return "right " + std::to_string(item.uses) + " " + actions;
  }

  std::string atom(Id id) {
    const Atom& atom = contract_.clauses.atom(id);
    const std::string paths = words(atom.words);
    const auto otherwise = [&] {
      return atom.a == kFalse ? "" : " else " + unit(atom.a);
    };
    switch (atom.kind) {
      case Atom::Kind::obliged: return "O(" + paths + ")" + otherwise();
      case Atom::Kind::forbidden: return "F(" + paths + ")" + otherwise();
      case Atom::Kind::permitted: return "P(" + paths + ")";
      case Atom::Kind::box: return "[" + paths + "] " + unit(atom.a);
      case Atom::Kind::diamond: return "<" + paths + "> " + unit(atom.a);
      case Atom::Kind::always: return "always " + unit(atom.a);
      case Atom::Kind::until:
        if (atom.a == kTrue) return "eventually " + unit(atom.b);
        return "(" + unit(atom.a) + " until " + unit(atom.b) + ")";
      case Atom::Kind::one_of: break;
    }
    return joined(atom.choices, " xor ", [&](const Words& choice) {
      return "O(" + words(choice) + ")";
    });
  }

 private:
  std::string joined(const auto& list, const char* between, auto&& text_of) {
    std::string text;
    for (const auto& each : list)
      text += (text.empty() ? "" : between) + text_of(each);
    contract_.clauses.spend(text.size());
    return text;
  }

  std::string clause(Clause id) {
    if (id == kTrue || id == kFalse) return id == kTrue ? "true" : "false";
    return joined(contract_.clauses.terms(id), " or ", [&](const auto& term) {
      return joined(term, " and ", [&](Id each) { return atom(each); });
    });
  }

  std::string unit(Clause id) {
    const Clauses::Terms& terms = contract_.clauses.terms(id);
    const bool compound =
        terms.size() > 1 || (id != kFalse && terms[0].size() > 1);
    return compound ? "(" + clause(id) + ")" : clause(id);
  }

  std::string words(const Words& all) {
    return joined(all, " + ", [&](const Word& word) {
      return joined(word, ".", [&](Letter each) { return letter(each); });
    });
  }

  std::string letter(Letter letter) {
    switch (letter.kind) {
      case Letter::Kind::guard: return guard(letter.id);
      case Letter::Kind::if_true: return contract_.props[letter.id] + "?";
      case Letter::Kind::if_false:
        return "!" + contract_.props[letter.id] + "?";
      case Letter::Kind::star: break;
    }
    return "(" + words(contract_.clauses.repeated(letter.id)) + ")*";
  }

  std::string guard(Id id) {
    const auto& [needs, unless] = contract_.clauses.guard(id);
    std::string text =
        joined(needs, "&", [&](Id each) { return action(each); });
    for (const Id other : unless) {
      const std::string inner = guard(other);
      text += text.empty() ? "!" : "&!";
      text += inner.find('&') == std::string::npos ? inner : "(" + inner + ")";
    }
    return text.empty() ? "any" : text;
  }

  [[nodiscard]] std::string action(Id id) const {
    return contract_.actions[id];
  }

  Contract& contract_;
};

}  // namespace

std::string write_atom(Contract& contract, Id atom) {
  return Writer(contract).atom(atom);
}

std::string write_contract(Contract& contract, const std::vector<Item>& items) {
  Writer writer(contract);
  std::string text = writer.declarations();
  for (Id id = 0; id < items.size(); ++id) {
    text += items[id].pending ? "pending " : "";
    text += contract.names[id] + ": " + writer.item(items[id]) + ";\n";
  }
  return text;
}

}  // namespace mondex::contract
