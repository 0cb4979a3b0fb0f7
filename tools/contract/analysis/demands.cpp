#include "tools/contract/analysis/demands.hpp"

#include <algorithm>
#include <ranges>

namespace mondex::contract {
namespace {

/// Is the atom true as soon as the model offers this step?
Term is_granted_by(const Inputs& inputs, const Atom& atom, const Input& step) {
  std::vector<Term> some;
  const bool asks_more = atom.kind == Atom::Kind::diamond && atom.a != kTrue;
  for (const Word& word : atom.words) {
    if (!asks_more && word.size() == 1 && word[0].kind == Letter::Kind::guard)
      some.push_back(inputs.matches(word[0].id, step));
  }
  return term::disjunction(some);
}

/// Could the step begin one of the atom's paths? Without a guard at the start
/// of each there is no telling.
std::optional<Term> begins(const Inputs& inputs, const Atom& atom,
                           const Input& step) {
  std::vector<Term> some;
  for (const Word& word : atom.words) {
    if (word[0].kind != Letter::Kind::guard) return std::nullopt;
    some.push_back(inputs.matches(word[0].id, step));
  }
  return term::disjunction(some);
}

}  // namespace

Demands::Demands(Contract& contract)
    : contract_(contract),
      items_(contract.initial_clauses()),
      inputs_(contract) {
  for (const Id item : items_) {
    for (const Clause part :
         contract.clauses.parts(contract.items[item].clause))
      number(item, part);
  }
  parts_at_first_ = parts_.size();
  for (std::size_t part = 0; part < parts_.size(); ++part) follow(part);
}

std::size_t Demands::number(Id item, Clause part) {
  const auto [found, is_new] =
      numbers_.try_emplace({item, part}, parts_.size());
  if (!is_new) return found->second;
  if (parts_.size() == kMaxParts) {
    throw world::Inconclusive(
        "what can be left of the clauses has more than 20,000 parts");
  }
  parts_.push_back({item, part, term::fresh_truth()});
  causes_.emplace_back();
  return found->second;
}

void Demands::follow(std::size_t part) {
  const Part from = parts_[part];
  const auto after = [&](const Moment& now, const auto& step) {
    return contract_.clauses.after(from.clause, now, step);
  };
  for (const Case& each : inputs_.cases_of(after)) {
    const Term cause = term::conjunction(
        std::array{from.demanded, inputs_.is_among({each}, inputs_.now())});
    for (const Clause next : contract_.clauses.parts(each.result)) {
      const std::size_t to = number(from.item, next);
      causes_[to].push_back(cause);
    }
  }
}

Term Demands::can_end(Id item) {
  std::vector<Term> all;
  for (const Part& part : parts_) {
    if (part.item != item) continue;
    std::vector<Case> cases =
        inputs_.cases_of([&](const Moment& now, const auto& /*step*/) {
          return contract_.clauses.can_end(part.clause, now) ? kTrue : kFalse;
        });
    std::erase_if(cases,
                  [](const Case& each) { return each.result == kFalse; });
    all.push_back(term::implication(part.demanded,
                                    inputs_.is_among(cases, inputs_.now())));
  }
  return term::conjunction(all);
}

/// The step that the run takes is offered, and so is some step for each
/// permission that holds. Each of those makes true all that it matches.
void Demands::offer_steps(BitSystem& system) const {
  const Input& now = inputs_.now();
  const auto offer = [&](Term when, const Input& step) {
    for (const auto& [id, holds] : now.possible) {
      const Term granted =
          is_granted_by(inputs_, contract_.clauses.atom(id), step);
      system.rules.push_back(
          term::implication(when, term::implication(granted, holds)));
    }
  };
  offer(system.goes_on, now);
  for (const auto& [id, holds] : now.possible) {
    const Input step = inputs_.another_step();
    const auto fits = begins(inputs_, contract_.clauses.atom(id), step);
    if (!fits) continue;
    for (const auto& entry : step.has) system.hidden.push_back(entry.second);
    system.rules.push_back(inputs_.is_step(step));
    system.rules.push_back(term::implication(holds, *fits));
    offer(holds, step);
  }
}

BitSystem Demands::system(Permissions permissions) const {
  const Input& now = inputs_.now();
  BitSystem system{.goes_on = term::fresh_truth(),
                   .rules = {inputs_.is_step(now)}};
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    system.bits.push_back({parts_[i].demanded, i < parts_at_first_,
                           term::disjunction(causes_[i])});
  }
  for (const auto& [atom, holds] : now.possible) {
    system.inputs.push_back({holds, true});
    if (permissions == Permissions::all) system.rules.push_back(holds);
  }
  for (const auto& entry : now.props) system.inputs.push_back({entry.second});
  for (const auto& entry : std::views::reverse(now.has))
    system.inputs.push_back({entry.second});
  if (permissions == Permissions::any) offer_steps(system);
  return system;
}

std::vector<Id> least_of(
    std::vector<Id> list,
    const std::function<bool(const std::vector<Id>&)>& is_enough) {
  for (const Id each : std::vector(list)) {
    std::vector<Id> fewer = list;
    std::erase(fewer, each);
    if (is_enough(fewer)) list = std::move(fewer);
  }
  return list;
}

std::vector<std::string> names_of(const Contract& contract,
                                  const std::vector<Id>& items) {
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(),
                         [&](Id item) { return contract.names[item]; });
  return names;
}

}  // namespace mondex::contract
