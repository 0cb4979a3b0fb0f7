// The operations, with the laws by which each simplifies its result.
#include "proofs/firmware/bits/bits.hpp"

#include <optional>
#include <utility>

namespace mondex::firmware {
namespace {

Bits make(Operator op, unsigned width, Bits a, Bits b = {}, Bits c = {}) {
  return Terms::current().make({op, width, a, b, c});
}

/// The value's node, if it is made by this operator.
std::optional<Node> made_by(Operator op, Bits value) {
  if (value.is_number()) return std::nullopt;
  const Node& node = Terms::current().node(value);
  return node.op == op ? std::optional(node) : std::nullopt;
}

/// The bits that are not 0 for certain.
std::uint32_t possible_ones(Bits value) {
  if (value.is_number()) return value.payload;
  const auto parts = made_by(Operator::concat, value);
  if (!parts) return ones(value.width);
  return possible_ones(parts->a) << parts->b.width | possible_ones(parts->b);
}

/// Two neighbouring pieces as one, if they are numbers or come from one term.
std::optional<Bits> joined(Bits high, Bits low) {
  const unsigned width = high.width + low.width;
  if (high.is_number() && low.is_number()) {
    return number(high.payload << low.width | low.payload, width);
  }
  const auto upper = made_by(Operator::extract, high);
  const auto lower = upper ? made_by(Operator::extract, low) : std::nullopt;
  if (upper && lower && upper->a == lower->a &&
      upper->b.payload == lower->b.payload + low.width) {
    return extract(lower->a, lower->b.payload, width);
  }
  return std::nullopt;
}

/// Where either value is put together from two parts; 0 if neither is.
unsigned seam(Bits a, Bits b) {
  for (const Bits each : {a, b}) {
    if (const auto parts = made_by(Operator::concat, each))
      return parts->b.width;
  }
  return 0;
}

Bits above(Bits value, unsigned low) {
  return extract(value, low, value.width - low);
}

/// Applies a bitwise operator part by part, which is how a word that was built
/// with shifts and ORs comes out as its bytes.
Bits bitwise(Operator op, Bits (*again)(Bits, Bits), Bits a, Bits b) {
  unsigned low = seam(a, b);
  if (low == 0 && op == Operator::bit_and && a.is_number() && a.width > 8)
    low = a.width - 8U;
  if (low == 0) return make(op, a.width, a, b);
  return concat(again(above(a, low), above(b, low)),
                again(extract(a, 0, low), extract(b, 0, low)));
}

/// Puts the operands of a commutative operator in one order, a number first.
void put_in_order(Bits& a, Bits& b) {
  if (std::pair(b.is_term, b.payload) < std::pair(a.is_term, a.payload))
    std::swap(a, b);
}

bool are_opposite(Bits a, Bits b) {
  const auto inverse = made_by(Operator::bit_not, b);
  return inverse && inverse->a == a;
}

/// A sum keeps its number outermost, so that offsets from a pointer add up.
struct Sum {
  Bits offset;
  Bits rest;

  explicit Sum(Bits value) : offset(number(0, value.width)), rest(value) {
    const auto sum = made_by(Operator::add, value);
    if (value.is_number()) {
      std::swap(offset, rest);
    } else if (sum && sum->a.is_number()) {
      offset = sum->a;
      rest = sum->b;
    }
  }
};

Bits plus_number(std::uint32_t offset, Bits rest) {
  const Bits amount = number(offset, rest.width);
  if (amount.is(0)) return rest;
  if (rest.is_number()) return number(offset + rest.payload, rest.width);
  return make(Operator::add, rest.width, amount, rest);
}

Bit equals_number(Bits number_given, Bits term) {
  if (term.width == 1) return number_given.is(1) ? term : ~term;
  const Sum sum(term);
  if (!sum.offset.is(0)) return equal(number_given - sum.offset, sum.rest);
  const Node node = Terms::current().node(term);
  if (number_given.is(0) &&
      (node.op == Operator::subtract || node.op == Operator::bit_xor)) {
    return equal(node.a, node.b);
  }
  if (number_given.is(0) && node.op == Operator::bit_or)
    return equal(number_given, node.a) & equal(number_given, node.b);
  return make(Operator::equal, 1, number_given, term);
}

}  // namespace

Bits extract(Bits value, unsigned low, unsigned width) {
  if (width == value.width) return value;
  if (value.is_number()) return number(value.payload >> low, width);
  const Node node = Terms::current().node(value);
  if (node.op == Operator::extract)
    return extract(node.a, node.b.payload + low, width);
  if (node.op != Operator::concat)
    return make(Operator::extract, width, value, number(low));

  const unsigned border = node.b.width;
  if (low >= border) return extract(node.a, low - border, width);
  if (low + width <= border) return extract(node.b, low, width);
  return concat(extract(node.a, 0, low + width - border), above(node.b, low));
}

// The high part of a concatenation is never one itself.
Bits concat(Bits high, Bits low) {
  if (const auto whole = joined(high, low)) return *whole;
  if (const auto parts = made_by(Operator::concat, high))
    return concat(parts->a, concat(parts->b, low));
  if (const auto parts = made_by(Operator::concat, low)) {
    if (const auto whole = joined(high, parts->a))
      return concat(*whole, parts->b);
  }
  return make(Operator::concat, high.width + low.width, high, low);
}

Bits zero_extend(Bits value, unsigned width) {
  if (width == value.width) return value;
  return concat(number(0, width - value.width), value);
}

Bits sign_extend(Bits value, unsigned width) {
  if (width == value.width) return value;
  const Bits zeros = number(0, width - value.width);
  return concat(if_then_else(sign(value), ~zeros, zeros), value);
}

Bits operator~(Bits a) {
  if (a.is_number()) return number(~a.payload, a.width);
  if (const auto inverse = made_by(Operator::bit_not, a)) return inverse->a;
  return make(Operator::bit_not, a.width, a);
}

Bits operator&(Bits a, Bits b) {
  put_in_order(a, b);
  if (b.is_number()) return number(a.payload & b.payload, a.width);
  if (a.is(0) || are_opposite(a, b)) return number(0, a.width);
  if (a.is(ones(a.width)) || a == b) return b;
  return bitwise(Operator::bit_and, operator&, a, b);
}

Bits operator|(Bits a, Bits b) {
  put_in_order(a, b);
  if (b.is_number()) return number(a.payload | b.payload, a.width);
  if (a.is(ones(a.width)) || are_opposite(a, b)) return ~number(0, a.width);
  if (a.is(0) || a == b) return b;
  return bitwise(Operator::bit_or, operator|, a, b);
}

Bits operator^(Bits a, Bits b) {
  put_in_order(a, b);
  if (b.is_number()) return number(a.payload ^ b.payload, a.width);
  if (a == b) return number(0, a.width);
  if (a.is(0)) return b;
  if (a.is(ones(a.width))) return ~b;
  return bitwise(Operator::bit_xor, operator^, a, b);
}

Bits operator+(Bits a, Bits b) {
  if (a.is_number() && b.is_number())
    return number(a.payload + b.payload, a.width);
  // Compilers also join bytes by adding them.
  if ((possible_ones(a) & possible_ones(b)) == 0) return a | b;
  Sum x(a);
  Sum y(b);
  put_in_order(x.rest, y.rest);
  // Code with no branch adds a number to its negative, to get just the carry.
  if (const auto rest = made_by(Operator::subtract, y.rest);
      rest && rest->b == x.rest)
    return rest->a + x.offset + y.offset;
  return plus_number(
      x.offset.payload + y.offset.payload,
      x.rest.is(0) ? y.rest : make(Operator::add, a.width, x.rest, y.rest));
}

Bits operator-(Bits a, Bits b) {
  if (b.is_number()) return a + number(-b.payload, b.width);
  const Sum x(a);
  const Sum y(b);
  return plus_number(x.offset.payload - y.offset.payload,
                     x.rest == y.rest
                         ? number(0, a.width)
                         : make(Operator::subtract, a.width, x.rest, y.rest));
}

Bits operator*(Bits a, Bits b) {
  put_in_order(a, b);
  if (b.is_number()) return number(a.payload * b.payload, a.width);
  if (a.is(0)) return a;
  return a.is(1) ? b : make(Operator::multiply, a.width, a, b);
}

Bits multiply_high(Bits a, Bits b) {
  put_in_order(a, b);
  const std::uint64_t most = std::uint64_t{possible_ones(a)} * possible_ones(b);
  if (b.is_number() || most <= UINT32_MAX)
    return number(static_cast<std::uint32_t>(most >> 32U));
  return make(Operator::multiply_high, 32, a, b);
}

Bits divide(Bits a, Bits b) {
  if (b.is(0)) return b;
  if (a.is_number() && b.is_number())
    return number(a.payload / b.payload, a.width);
  return make(Operator::divide, a.width, a, b);
}

Bit equal(Bits a, Bits b) {
  put_in_order(a, b);
  if (a == b || b.is_number()) return truth(a == b);
  if (const unsigned low = seam(a, b)) {
    return equal(above(a, low), above(b, low)) &
           equal(extract(a, 0, low), extract(b, 0, low));
  }
  return a.is_number() ? equals_number(a, b) : make(Operator::equal, 1, a, b);
}

Bit less(Bits a, Bits b) {
  const std::uint32_t least_a = a.is_number() ? a.payload : 0;
  const std::uint32_t least_b = b.is_number() ? b.payload : 0;
  if (possible_ones(a) < least_b) return truth(true);
  if (a == b || least_a >= possible_ones(b)) return truth(false);
  if (a.is(0)) return ~equal(a, b);
  if (b.is(1)) return equal(a, number(0, a.width));
  return make(Operator::less, 1, a, b);
}

Bits if_then_else(Bit test, Bits then, Bits otherwise) {
  if (test.is(1) || then == otherwise) return then;
  if (test.is(0)) return otherwise;
  if (then.width == 1) return (test & then) | (~test & otherwise);
  return make(Operator::if_then_else, then.width, test, then, otherwise);
}

// Halving keeps the term shallow.
Bit conjunction(std::span<const Bit> truths) {
  if (truths.size() <= 1) return truths.empty() ? truth(true) : truths.front();
  const std::size_t half = truths.size() / 2;
  return conjunction(truths.first(half)) & conjunction(truths.subspan(half));
}

Bit equal(std::span<const Bits> a, std::span<const Bits> b) {
  if (a.size() != b.size()) return truth(false);
  std::vector<Bit> each;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) each.push_back(equal(a[i], b[i]));
  }
  return conjunction(each);
}

}  // namespace mondex::firmware
