#include "proofs/firmware/bits/bit_solver.hpp"

#include <algorithm>

namespace mondex::firmware {
namespace {

/// Splits a conjunction, and the negation of a disjunction.
void add_parts(Bit condition, Path& parts) {
  const auto split = [&](Bit whole, Operator op, auto each) {
    if (whole.is_number() || Terms::current().node(whole).op != op)
      return false;
    const Node node = Terms::current().node(whole);
    add_parts(each(node.a), parts);
    add_parts(each(node.b), parts);
    return true;
  };
  if (!split(condition, Operator::bit_and, [](Bit part) { return part; }) &&
      !split(~condition, Operator::bit_or, [](Bit part) { return ~part; })) {
    parts.push_back(condition);
  }
}

/// The conditions that share symbols with the term, directly or through one
/// another, in order.
Path bearing_on(Bits term, Path conditions) {
  Terms& terms = Terms::current();
  const auto is_reached = [&](Bits each) { return terms.is_marked(each); };
  terms.forget_marks();
  terms.mark(terms.symbols_in(term));
  Path bearing;
  const auto take = [&](Bit condition) {
    if (std::ranges::none_of(terms.symbols_in(condition), is_reached))
      return false;
    terms.mark(terms.symbols_in(condition));
    bearing.push_back(condition);
    return true;
  };
  while (std::erase_if(conditions, take) != 0) continue;
  std::ranges::sort(bearing);
  return bearing;
}

/// The conditions that have no symbols but those of the term.
Path confined_to(Bits term, Path conditions) {
  Terms& terms = Terms::current();
  std::erase_if(conditions, [&](Bit each) {
    return !std::ranges::includes(terms.symbols_in(term),
                                  terms.symbols_in(each));
  });
  return conditions;
}

Model model_of(const Values& values) {
  Model model(Substitution::Others::are_zero);
  for (const auto& [symbol, value] : values)
    model.give(symbol, number(value, symbol.width));
  return model;
}

}  // namespace

std::optional<Model> BitSolver::solve(const Path& conditions) {
  const Path parts = parts_of(conditions);
  const Values* values = is_known_impossible(parts) ? nullptr : solution(parts);
  return values == nullptr ? std::nullopt : std::optional(model_of(*values));
}

bool BitSolver::may_hold(const Path& path, Bit condition) {
  if (condition.is_number()) return condition.is(1);
  const Path parts = parts_of(path, condition);
  return !is_known_impossible(parts) &&
         solution(confined_to(condition, parts)) != nullptr &&
         solution(bearing_on(condition, parts)) != nullptr;
}

bool BitSolver::may_hold_within(Bits scope, const Path& path, Bit condition) {
  const Path parts = parts_of(path, condition);
  return !is_known_impossible(parts) &&
         solution(confined_to(scope, parts)) != nullptr;
}

bool BitSolver::plainly_implies(const Path& path, Bit condition,
                                Bit conclusion) {
  return std::ranges::includes(parts_of(path, condition),
                               parts_of({conclusion}));
}

std::uint32_t BitSolver::some_value(const Path& path, Bits term) {
  const Values* values = solution(bearing_on(term, parts_of(path)));
  return values == nullptr ? 0 : model_of(*values)(term).payload;
}

bool BitSolver::has_few_values(Path path, Bits term) {
  for (int found = 0; found < 4; ++found) {
    const Bit another =
        ~equal(term, number(some_value(path, term), term.width));
    if (!may_hold(path, another)) return true;
    path.push_back(another);
  }
  return false;
}

/// The result is in order, with each part once and none that is plainly true.
Path BitSolver::parts_of(Path conditions, Bit more) {
  conditions.push_back(more);
  Path parts;
  for (const Bit each : conditions) {
    if (each.is(0)) return {each};
    if (each.is(1)) continue;
    const auto [entry, is_new] = parts_.try_emplace(each.payload);
    if (is_new) add_parts(each, entry->second);
    parts.insert(parts.end(), entry->second.begin(), entry->second.end());
  }
  std::ranges::sort(parts);
  parts.erase(std::ranges::unique(parts).begin(), parts.end());
  return parts;
}

bool BitSolver::is_known_impossible(const Path& parts) const {
  const auto is_there = [&](Bit each) {
    return std::ranges::binary_search(parts, each);
  };
  for (const Bit part : parts) {
    if (part.is(0)) return true;
    for (auto [core, end] = cores_.equal_range(part.payload); core != end;
         ++core) {
      if (std::ranges::all_of(core->second, is_there)) return true;
    }
  }
  return false;
}

// Z3's time grows with the size of the query, so it first gets only the parts
// that the guesser could not satisfy.
const Values* BitSolver::solution(const Path& parts) {
  const auto known = solutions_.find(parts);
  if (known != solutions_.end()) return &known->second;
  const auto keep = [&](const Values& values) {
    guesser_.remember(values);
    return &solutions_.emplace(parts, values).first->second;
  };
  const Guesser::Guess guess = guesser_.guess(parts);
  if (guess.solved) return keep(guess.values);
  Z3Bits::Answer answer = z3_.ask(guess.stubborn);
  if (answer.satisfiable && guess.stubborn != parts) {
    guesser_.remember(answer.values);
    const Guesser::Guess again = guesser_.guess(parts);
    if (again.solved) return keep(again.values);
    answer = z3_.ask(parts);
  }
  if (answer.satisfiable) return keep(answer.values);
  cores_.emplace(answer.core.at(answer.core.size() - 1).payload, answer.core);
  return nullptr;
}

}  // namespace mondex::firmware
