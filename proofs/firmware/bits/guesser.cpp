#include "proofs/firmware/bits/guesser.hpp"

#include <algorithm>

namespace mondex::firmware {
namespace {

/// Some terms as a list in which each comes after its operands, with a value
/// for each.
class Circuit {
 public:
  explicit Circuit(std::minstd_rand& dice) : dice_(dice) {}

  std::size_t add(Bits bits) {
    if (bits.is_number()) {
      gates_.push_back({.width = bits.width, .value = bits.payload});
      return gates_.size() - 1;
    }
    const auto known = places_.find(bits.payload);
    if (known != places_.end()) return known->second;
    const Node& node = Terms::current().node(bits);
    Gate gate{node.op, node.width, false};
    if (node.op != Operator::symbol) gate.a = add(node.a);
    if (node.op != Operator::symbol && node.b.width != 0) gate.b = add(node.b);
    if (node.c.width != 0) gate.c = add(node.c);
    if (node.op == Operator::symbol) symbols.emplace_back(bits, gates_.size());
    gates_.push_back(gate);
    return places_[bits.payload] = gates_.size() - 1;
  }

  [[nodiscard]] std::uint32_t value(std::size_t place) const {
    return gates_[place].value;
  }

  void evaluate() {
    for (Gate& gate : gates_) {
      if (gate.op != Operator::symbol)
        gate.value = result_of(gate) & ones(gate.width);
    }
  }

  /// Changes symbols so that the gate is more likely to have the value.
  void want(std::size_t place, std::uint32_t wanted) {
    Gate& gate = gates_[place];
    wanted &= ones(gate.width);
    if (gate.is_number || gate.value == wanted) return;
    gate.value = wanted;
    if (gate.op != Operator::symbol) want_of_operands(gate, wanted);
  }

  std::vector<std::pair<Bits, std::size_t>> symbols;

 private:
  struct Gate {
    Operator op = Operator::symbol;
    unsigned width = 0;
    bool is_number = true;
    std::uint32_t value = 0;
    std::size_t a = 0, b = 0, c = 0;
  };

  [[nodiscard]] std::uint32_t result_of(const Gate& gate) const {
    const std::uint32_t a = value(gate.a);
    const std::uint32_t b = value(gate.b);
    switch (gate.op) {
      case Operator::symbol: break;
      case Operator::extract: return a >> b;
      case Operator::concat: return a << gates_[gate.b].width | b;
      case Operator::bit_not: return ~a;
      case Operator::bit_and: return a & b;
      case Operator::bit_or: return a | b;
      case Operator::bit_xor: return a ^ b;
      case Operator::add: return a + b;
      case Operator::subtract: return a - b;
      case Operator::multiply: return a * b;
      case Operator::multiply_high:
        return multiply_high(number(a), number(b)).payload;
      case Operator::divide: return divide(number(a), number(b)).payload;
      case Operator::equal: return a == b ? 1 : 0;
      case Operator::less: return a < b ? 1 : 0;
      case Operator::if_then_else: return a != 0 ? b : value(gate.c);
    }
    return gate.value;
  }

  std::uint32_t roll() { return static_cast<std::uint32_t>(dice_() >> 8U); }

  /// The gap is most often 0, so that numbers stay close to their bounds.
  std::uint32_t gap() { return roll() % 2 == 0 ? 0 : roll() % 4; }

  void want_of_operands(const Gate& gate, std::uint32_t wanted) {
    const bool first = gates_[gate.b].is_number ||
                       (!gates_[gate.a].is_number && roll() % 2 == 0);
    const std::size_t chosen = first ? gate.a : gate.b;
    const std::size_t other = first ? gate.b : gate.a;
    const std::uint32_t a = value(gate.a);
    const std::uint32_t b = value(gate.b);
    const std::uint32_t kept = value(other);
    switch (gate.op) {
      case Operator::symbol: return;
      case Operator::extract:
        return want(gate.a, (a & ~(ones(gate.width) << b)) | wanted << b);
      case Operator::concat:
        want(gate.a, wanted >> gates_[gate.b].width);
        return want(gate.b, wanted);
      case Operator::bit_not: return want(gate.a, ~wanted);
      case Operator::bit_and:
        want(other, kept | wanted);
        return want(chosen, (value(chosen) & ~kept) | wanted);
      case Operator::bit_or:
        want(other, kept & wanted);
        return want(chosen, (value(chosen) | ~kept) & wanted);
      case Operator::bit_xor: return want(chosen, wanted ^ kept);
      case Operator::add: return want(chosen, wanted - kept);
      case Operator::subtract:
        return want(chosen, first ? wanted + b : a - wanted);
      case Operator::multiply:
      case Operator::multiply_high: return want(chosen, roll());
      case Operator::divide: return want(gate.a, wanted * b);
      case Operator::equal:
        if (wanted != 0) return want(chosen, kept);
        return want(chosen, roll() % 2 == 0 ? kept + 1 + gap() : kept - 1);
      case Operator::less: {
        const std::uint32_t step = wanted + gap();
        return want(chosen, first == (wanted != 0) ? kept - step : kept + step);
      }
      case Operator::if_then_else:
        if (roll() % 2 == 0) return want(gate.a, ~a);
        return want(a != 0 ? gate.b : gate.c, wanted);
    }
  }

  std::minstd_rand& dice_;
  std::vector<Gate> gates_;
  std::unordered_map<std::uint32_t, std::size_t> places_;
};

}  // namespace

Guesser::Guess Guesser::guess(std::span<const Bit> conditions) {
  constexpr int kMoves = 400;
  Circuit circuit(dice_);
  std::vector<std::size_t> places;
  for (const Bit each : conditions) places.push_back(circuit.add(each));
  for (const auto& [symbol, place] : circuit.symbols)
    circuit.want(place, last_values_[symbol.payload]);

  Guess guess;
  std::vector<int> last_false(conditions.size());
  for (int move = 0; move < kMoves && !guess.solved; ++move) {
    circuit.evaluate();
    std::vector<std::size_t> wrong;
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (circuit.value(places[i]) != 0) continue;
      wrong.push_back(places[i]);
      last_false[i] = move;
    }
    guess.solved = wrong.empty();
    if (!guess.solved) circuit.want(wrong[dice_() % wrong.size()], 1);
  }
  if (guess.solved) {
    for (const auto& [symbol, place] : circuit.symbols)
      guess.values.emplace_back(symbol, circuit.value(place));
    return guess;
  }
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    if (last_false[i] > kMoves / 2) guess.stubborn.push_back(conditions[i]);
  }
  return guess;
}

void Guesser::remember(const Values& values) {
  for (const auto& [symbol, value] : values)
    last_values_[symbol.payload] = value;
}

}  // namespace mondex::firmware
