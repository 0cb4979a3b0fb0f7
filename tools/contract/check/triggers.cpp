#include "tools/contract/check/triggers.hpp"

namespace mondex::contract {
namespace {

/// For each innermost box under `and`, `always` and other boxes, the same rule
/// with `false` behind the box. That holds just if the box is never set off.
std::vector<Clause> with_false_behind(Clauses& make, Clause clause) {
  std::vector<Clause> rules;
  if (make.terms(clause).size() != 1) return rules;
  for (const Id id : Clauses::Term(make.terms(clause).front())) {
    const Atom atom = make.atom(id);
    const bool is_box = atom.kind == Atom::Kind::box;
    if (!is_box && atom.kind != Atom::Kind::always) continue;
    std::vector<Clause> inner = with_false_behind(make, atom.a);
    if (is_box && inner.empty() && atom.a != kFalse) inner.push_back(kFalse);
    for (const Clause each : inner)
      rules.push_back(is_box ? make.box(atom.words, each) : make.always(each));
  }
  return rules;
}

}  // namespace

std::vector<std::string> never_triggered(
    Contract&& contract, const std::vector<ClauseResult>& results,
    const CheckAll& check) {
  const std::vector<Id> items = contract.initial_clauses();
  std::vector<std::string> owners;
  contract.clauses.allow(kWorkForASearch);
  for (std::size_t i = 0; i < items.size(); ++i) {
    contract.items[items[i]].pending = true;
    if (results[i].outcome != Outcome::holds) continue;
    for (const Clause rule :
         with_false_behind(contract.clauses, contract.items[items[i]].clause)) {
      contract.names.add("trigger " + std::to_string(owners.size()));
      contract.items.push_back({.clause = rule});
      owners.push_back(results[i].name);
    }
  }
  if (owners.empty()) return {};
  const std::vector<ClauseResult> found = check(contract);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < owners.size(); ++i) {
    if (found[i].outcome == Outcome::holds &&
        (names.empty() || names.back() != owners[i]))
      names.push_back(owners[i]);
  }
  return names;
}

}  // namespace mondex::contract
