// The table of terms.
#include <algorithm>
#include <utility>

#include "proofs/firmware/bits/bits.hpp"

namespace mondex::firmware {
namespace {

/// Terms are walked by recursion, which must not use up the stack.
constexpr std::uint16_t kMaxDepth = 4000;
constexpr std::size_t kMaxTerms = 20'000'000;

thread_local Terms* current_terms = nullptr;

}  // namespace

void Terms::enter() { current_terms = this; }
Terms& Terms::current() { return *current_terms; }

std::uint32_t& Terms::place_for(const Node& node) {
  constexpr std::size_t kOdd = 0x9E3779B97F4A7C15;
  std::size_t hash = static_cast<std::size_t>(node.op) * 64 + node.width;
  for (const Bits part : {node.a, node.b, node.c})
    hash =
        (hash + 2 * std::size_t{part.payload} + (part.is_term ? 1 : 0)) * kOdd;
  for (hash = (hash ^ hash >> 32U) * kOdd >> 32U;; ++hash) {
    std::uint32_t& place = table_[hash & (table_.size() - 1)];
    if (place == 0 || nodes_[place - 1] == node) return place;
  }
}

Bits Terms::append(const Node& node) {
  std::uint16_t depth = 0;
  for (const Bits part : {node.a, node.b, node.c}) {
    if (part.is_term) depth = std::max(depth, depths_[part.payload]);
  }
  if (depth == kMaxDepth || nodes_.size() == kMaxTerms) {
    throw world::Inconclusive("the code computes too much from its inputs");
  }
  nodes_.push_back(node);
  depths_.push_back(++depth);
  marks_.push_back(0);
  visits_.push_back(0);
  return {static_cast<std::uint32_t>(nodes_.size() - 1),
          static_cast<std::uint16_t>(node.width), true};
}

Bits Terms::make(const Node& node) {
  std::uint32_t& place = place_for(node);
  if (place != 0)
    return {place - 1, static_cast<std::uint16_t>(node.width), true};
  const Bits made = append(node);
  place = made.payload + 1;
  if (4 * ++in_table_ > table_.size()) {
    const auto old =
        std::exchange(table_, std::vector<std::uint32_t>(2 * table_.size()));
    for (const std::uint32_t each : old) {
      if (each != 0) place_for(nodes_[each - 1]) = each;
    }
  }
  return made;
}

Bits Terms::symbol(const std::string& name, unsigned width) {
  const auto [entry, is_new] = name_indexes_.try_emplace(
      name, static_cast<std::uint32_t>(names_.size()));
  if (is_new) names_.push_back(name);
  return make({Operator::symbol, width, number(entry->second)});
}

// Nothing looks for one of these, so it stays out of the table.
Bits Terms::fresh(unsigned width) {
  return append({Operator::symbol, width, number(0)});
}

const std::vector<Bits>& Terms::symbols_in(Bits term) {
  static const std::vector<Bits> kNone;
  if (term.is_number()) return kNone;
  const auto [entry, is_new] = symbols_.try_emplace(term.payload);
  if (!is_new) return entry->second;

  const std::uint32_t visit = term.payload + 1;
  for (std::vector<Bits> open{term}; !open.empty();) {
    const Bits next = open.back();
    open.pop_back();
    if (next.is_number() ||
        std::exchange(visits_[next.payload], visit) == visit)
      continue;
    const Node& made = node(next);
    if (made.op == Operator::symbol) entry->second.push_back(next);
    for (const Bits part : {made.a, made.b, made.c}) open.push_back(part);
  }
  std::ranges::sort(entry->second);
  return entry->second;
}

Bits Substitution::operator()(Bits term) {
  if (term.is_number()) return term;
  const auto known = results_.find(term.payload);
  if (known != results_.end()) return known->second;

  const Node node = Terms::current().node(term);
  const Bits a = (*this)(node.a);
  const Bits b = (*this)(node.b);
  const auto again = [&]() -> Bits {
    switch (node.op) {
      case Operator::symbol: break;
      case Operator::extract: return extract(a, b.payload, node.width);
      case Operator::concat: return concat(a, b);
      case Operator::bit_not: return ~a;
      case Operator::bit_and: return a & b;
      case Operator::bit_or: return a | b;
      case Operator::bit_xor: return a ^ b;
      case Operator::add: return a + b;
      case Operator::subtract: return a - b;
      case Operator::multiply: return a * b;
      case Operator::multiply_high: return multiply_high(a, b);
      case Operator::divide: return divide(a, b);
      case Operator::equal: return equal(a, b);
      case Operator::less: return less(a, b);
      case Operator::if_then_else: return if_then_else(a, b, (*this)(node.c));
    }
    return others_ == Others::stay ? term : number(0, node.width);
  };
  const Bits result = again();
  results_.emplace(term.payload, result);
  return result;
}

}  // namespace mondex::firmware
