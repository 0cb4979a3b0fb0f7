#include "proofs/firmware/thumb/arithmetic.hpp"

namespace mondex::firmware::thumb {
namespace {

Bits negated_if(Bit negate, Bits word) {
  return if_then_else(negate, number(0) - word, word);
}

Bit signed_less(Bits x, Bits y) {
  const Bits flip = number(0x8000'0000);
  return less(x ^ flip, y ^ flip);
}

}  // namespace

Result add_with_carry(Bits x, Bits y, Bit carry) {
  const Bits sum = x + y + zero_extend(carry);
  return {sum, if_then_else(carry, ~less(x, sum), less(sum, x)),
          ~(sign(x) ^ sign(y)) & (sign(x) ^ sign(sum))};
}

Result subtract_with_carry(Bits x, Bits y, Bit carry) {
  const Bits rest = x - y - zero_extend(~carry);
  return {rest, if_then_else(carry, ~less(x, y), less(y, x)),
          (sign(x) ^ sign(y)) & (sign(x) ^ sign(rest))};
}

Result shift_c(Bits value, Shift kind, unsigned amount, Bit carry) {
  if (amount == 0) return {value, carry};
  if (kind == Shift::rrx)
    return {concat(carry, extract(value, 1, 31)), extract(value, 0, 1)};
  if (kind == Shift::ror) {
    const unsigned turn = amount % 32;
    const Bits turned = turn == 0 ? value
                                  : concat(extract(value, 0, turn),
                                           extract(value, turn, 32 - turn));
    return {turned, sign(turned)};
  }
  if (amount >= 32) {
    if (kind == Shift::asr) return {sign_extend(sign(value)), sign(value)};
    const Bit last = kind == Shift::lsl ? extract(value, 0, 1) : sign(value);
    return {number(0), amount == 32 ? last : truth(false)};
  }
  if (kind == Shift::lsl) {
    return {concat(extract(value, 0, 32 - amount), number(0, amount)),
            extract(value, 32 - amount, 1)};
  }
  return {extended(extract(value, amount, 32 - amount), kind == Shift::asr),
          extract(value, amount - 1, 1)};
}

// The amount is applied a bit at a time, so that it need not be a number.
Result shift_c(Bits value, Shift kind, Bits amount, Bit carry) {
  for (unsigned place = 0; place < 8; ++place) {
    const Bit wanted = extract(amount, place, 1);
    if (wanted.is(0)) continue;
    const Result shifted = shift_c(value, kind, 1U << place, carry);
    value = if_then_else(wanted, shifted.value, value);
    carry = if_then_else(wanted, shifted.carry, carry);
  }
  return {value, carry};
}

Bits extended(Bits value, bool is_signed) {
  return is_signed ? sign_extend(value) : zero_extend(value);
}

Result saturate(Bits value, unsigned width, bool is_signed) {
  const std::uint32_t most = (1U << (width - (is_signed ? 1 : 0))) - 1;
  const Bits least = number(is_signed ? ~most : 0);
  const Bit above = signed_less(number(most), value);
  const Bit below = signed_less(value, least);
  return {.value = if_then_else(above, number(most),
                                if_then_else(below, least, value)),
          .overflow = above | below};
}

// A result that has wrapped has the wrong sign.
Result saturated(const Result& wrapped) {
  const Bits end = if_then_else(sign(wrapped.value), number(0x7FFF'FFFF),
                                number(0x8000'0000));
  return {.value = if_then_else(wrapped.overflow, end, wrapped.value),
          .overflow = wrapped.overflow};
}

Bits reordered(Bits word, unsigned width, std::span<const unsigned> order) {
  Bits result = extract(word, width * order.front(), width);
  for (const unsigned index : order.subspan(1))
    result = concat(result, extract(word, width * index, width));
  return result;
}

// Compilers take the top bit of the count to ask whether a word is 0, so that
// bit is written as just this question.
Bits count_leading_zeros(Bits word) {
  Bits count = number(0, 5);
  for (unsigned i = 0; i < 32; ++i)
    count = if_then_else(extract(word, i, 1), number(31 - i, 5), count);
  return zero_extend(concat(equal(word, number(0)), count));
}

Bits quotient(Bits x, Bits y, bool is_signed) {
  if (!is_signed) return divide(x, y);
  return negated_if(sign(x) ^ sign(y),
                    divide(negated_if(sign(x), x), negated_if(sign(y), y)));
}

Long Long::of(Bits word, bool is_signed) {
  return {is_signed ? sign_extend(sign(word)) : number(0), word};
}

// A negative factor is 2^32 less than the same bits are without a sign.
Long Long::product(Bits x, Bits y, bool is_signed) {
  const Bits high = multiply_high(x, y);
  if (!is_signed) return {high, x * y};
  return {high - if_then_else(sign(x), y, number(0)) -
              if_then_else(sign(y), x, number(0)),
          x * y};
}

Long operator+(const Long& x, const Long& y) {
  const Result low = add_with_carry(x.low, y.low, truth(false));
  return {x.high + y.high + zero_extend(low.carry), low.value};
}

Long operator-(const Long& x, const Long& y) {
  return {x.high - y.high - zero_extend(less(x.low, y.low)), x.low - y.low};
}

Bit Long::fits_signed_word() const {
  return equal(high, sign_extend(sign(low)));
}

}  // namespace mondex::firmware::thumb
