// Values of 1 to 32 bits, each a number or a term over symbols.
//
// Machine code mostly moves bytes about. The operations here simplify as they
// go, so that a byte that is shifted, masked and stored is still the same term
// afterwards, and Z3 is asked only about what the code computes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "world/errors.hpp"

namespace mondex::firmware {

/// `==` says whether two values are written alike. `equal` gives the condition
/// under which they have the same value.
struct Bits {
  std::uint32_t payload = 0;  ///< The number, or the term's index.
  std::uint16_t width = 0;    ///< A width of 0 means no value at all.
  bool is_term = false;

  [[nodiscard]] bool is_number() const { return !is_term; }
  [[nodiscard]] bool is(std::uint32_t number) const {
    return !is_term && payload == number;
  }
  friend auto operator<=>(const Bits&, const Bits&) = default;
};

/// A truth value is one bit.
using Bit = Bits;
/// Each is eight bits.
using Octets = std::vector<Bits>;

enum class Operator : std::uint8_t {
  symbol,
  extract,  ///< The bits of `a` from the number `b` upwards.
  concat,   ///< `a` is the high part.
  bit_not,
  bit_and,
  bit_or,
  bit_xor,
  add,
  subtract,
  multiply,
  multiply_high,
  divide,
  equal,
  less,  ///< The comparison is unsigned.
  if_then_else,
};

struct Node {
  Operator op{};
  unsigned width = 0;
  Bits a, b, c;

  friend bool operator==(const Node&, const Node&) = default;
};

/// Owns the terms of one proof. Equal nodes are stored once.
class Terms {
 public:
  Terms() { enter(); }
  Terms(const Terms&) = delete;
  Terms& operator=(const Terms&) = delete;

  /// Makes it the one that this thread's operations use.
  void enter();
  static Terms& current();

  Bits make(const Node& node);
  Bits symbol(const std::string& name, unsigned width);
  /// A symbol with no name, which is unlike any other.
  Bits fresh(unsigned width);

  [[nodiscard]] const Node& node(Bits term) const {
    return nodes_[term.payload];
  }
  /// The name of a fresh symbol is empty.
  [[nodiscard]] const std::string& name(Bits symbol) const {
    return names_[node(symbol).a.payload];
  }
  [[nodiscard]] unsigned depth(Bits bits) const {
    return bits.is_term ? depths_[bits.payload] : 0;
  }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  /// The symbols in a term, in order.
  const std::vector<Bits>& symbols_in(Bits term);

  /// These keep one set of symbols, which is quick to fill and to empty.
  void forget_marks() { ++mark_; }
  void mark(std::span<const Bits> symbols) {
    for (const Bits each : symbols) marks_[each.payload] = mark_;
  }
  [[nodiscard]] bool is_marked(Bits symbol) const {
    return marks_[symbol.payload] == mark_;
  }

 private:
  Bits append(const Node& node);
  std::uint32_t& place_for(const Node& node);

  std::vector<Node> nodes_;
  std::vector<std::uint16_t> depths_;
  std::vector<std::uint32_t> marks_;
  std::uint32_t mark_ = 1;
  /// For each node, the last term whose symbols were looked for in it, plus 1.
  std::vector<std::uint32_t> visits_;
  /// This is a hash table with open addressing, of indexes plus 1. Most of the
  /// interpreter's time goes in looking nodes up.
  std::vector<std::uint32_t> table_ = std::vector<std::uint32_t>(1024);
  std::size_t in_table_ = 0;
  std::vector<std::string> names_{""};
  std::unordered_map<std::string, std::uint32_t> name_indexes_;
  std::unordered_map<std::uint32_t, std::vector<Bits>> symbols_;
};

constexpr std::uint32_t ones(unsigned width) {
  return UINT32_MAX >> (32 - width);
}

constexpr Bits number(std::uint32_t value, unsigned width = 32) {
  return {value & ones(width), static_cast<std::uint16_t>(width), false};
}

constexpr Bit truth(bool value) { return number(value ? 1 : 0, 1); }

Bits extract(Bits value, unsigned low, unsigned width);
Bits concat(Bits high, Bits low);
Bits zero_extend(Bits value, unsigned width = 32);
Bits sign_extend(Bits value, unsigned width = 32);
inline Bit sign(Bits value) { return extract(value, value.width - 1U, 1); }

Bits operator~(Bits a);
Bits operator&(Bits a, Bits b);
Bits operator|(Bits a, Bits b);
Bits operator^(Bits a, Bits b);
Bits operator+(Bits a, Bits b);
Bits operator-(Bits a, Bits b);
Bits operator*(Bits a, Bits b);
/// The high word of the unsigned product of two words.
Bits multiply_high(Bits a, Bits b);
/// The unsigned quotient, or 0 if `b` is 0.
Bits divide(Bits a, Bits b);
Bit equal(Bits a, Bits b);
Bit less(Bits a, Bits b);
Bits if_then_else(Bit test, Bits then, Bits otherwise);

inline Bit implies(Bit premise, Bit conclusion) {
  return ~premise | conclusion;
}
Bit conjunction(std::span<const Bit> truths);
/// Lists of different sizes are not equal.
Bit equal(std::span<const Bits> a, std::span<const Bits> b);

/// Gives symbols other values, and simplifies again.
class Substitution {
 public:
  /// What becomes of a symbol that is given no value.
  enum class Others : std::uint8_t { stay, are_zero };

  explicit Substitution(Others others) : others_(others) {}

  /// All values must be given before any term is asked for.
  void give(Bits symbol, Bits value) { results_[symbol.payload] = value; }
  Bits operator()(Bits term);

 private:
  Others others_;
  std::unordered_map<std::uint32_t, Bits> results_;
};

}  // namespace mondex::firmware
