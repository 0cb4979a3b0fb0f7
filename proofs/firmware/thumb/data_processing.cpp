// To be read beside chapter A7 of the ARMv7-M Architecture Reference Manual.
#include "proofs/firmware/thumb/data_processing.hpp"

#include <numeric>
#include <stdexcept>

namespace mondex::firmware::thumb {
namespace {

using enum Mnemonic;

class Computation {
 public:
  Computation(const Operation& op, const Operands& in, bool sets_flags)
      : op_(op),
        in_(in),
        sets_flags_(sets_flags),
        shifted_(shift_c(in.m, op.shift, op.amount, in.carry)) {}

  [[nodiscard]] Computed computed() const {
    switch (op_.mnemonic) {
      case mov: return logical(m_);
      case mvn: return logical(~m_);
      case and_: return logical(n_ & m_);
      case orr: return logical(n_ | m_);
      case orn: return logical(n_ | ~m_);
      case eor: return logical(n_ ^ m_);
      case bic: return logical(n_ & ~m_);
      case shift: return {shift_c(n_, op_.shift, m_, in_.carry)};
      case add: return sum(truth(false));
      case adc: return sum(in_.carry);
      case sub: return difference(n_, m_, truth(true));
      case sbc: return difference(n_, m_, in_.carry);
      case rsb: return difference(m_, n_, truth(true));
      case mla: return {{in_.a + n_ * m_}};
      case mls: return {{in_.a - n_ * m_}};
      case division: return {{quotient(n_, m_, op_.is_signed)}};
      case mlal: return in_two(product() + accumulator());
      case umaal: return in_two(product() + word(in_.a) + word(in_.d_hi));
      case smlaxy: return in_one(halves(op_.n_high, op_.m_high) + signed_a());
      case smlad: return in_one(dual() + signed_a());
      case smlaw: return in_one(word_by_half() + signed_a());
      case smlalxy:
        return in_two(halves(op_.n_high, op_.m_high) + accumulator());
      case smlald: return in_two(dual() + accumulator());
      case smmla: return {{(rounded_a() + product()).high}};
      case smmls: return {{(rounded_a() - product()).high}};
      case sat: return noting(saturate(m_, op_.width, op_.is_signed));
      case qadd: return saturating(add_with_carry, truth(false));
      case qsub: return saturating(subtract_with_carry, truth(true));
      case lanes_add:
      case lanes_sub: return in_lanes();
      default: return {{rearranged()}};
    }
  }

 private:
  [[nodiscard]] Bits rearranged() const {
    switch (op_.mnemonic) {
      case movt: return concat(extract(m_, 0, 16), extract(n_, 0, 16));
      case extend: return n_ + lane(m_, 0, 8U * op_.bytes);
      case extend16: return concat(half_plus_byte(16), half_plus_byte(0));
      case rev: return reordered(m_, 8, std::array{0U, 1U, 2U, 3U});
      case rev16: return reordered(m_, 8, std::array{2U, 3U, 0U, 1U});
      case revsh: return sign_extend(reordered(m_, 8, std::array{0U, 1U}));
      case rbit: return reversed_bits();
      case clz: return count_leading_zeros(m_);
      case bfx: return lane(n_, op_.lsb, op_.width);
      case bfi: return with_field();
      case pkh:
        return op_.shift == Shift::lsl
                   ? concat(extract(m_, 16, 16), extract(n_, 0, 16))
                   : concat(extract(n_, 16, 16), extract(m_, 0, 16));
      case sel: return selected();
      default: throw std::logic_error("the operation computes no value");
    }
  }

  [[nodiscard]] Computed logical(Bits value) const {
    return {{value, shifted_.carry}};
  }

  // Flags are most of the terms that a sum makes, so they are made on demand.
  [[nodiscard]] Computed sum(Bit carry) const {
    if (sets_flags_) return {add_with_carry(n_, m_, carry)};
    return {{n_ + m_ + zero_extend(carry)}};
  }

  [[nodiscard]] Computed difference(Bits x, Bits y, Bit carry) const {
    if (sets_flags_) return {subtract_with_carry(x, y, carry)};
    return {{x - y - zero_extend(~carry)}};
  }

  [[nodiscard]] Bits lane(Bits of, unsigned lsb, unsigned width) const {
    return extended(extract(of, lsb, width), op_.is_signed);
  }

  [[nodiscard]] Bits half_plus_byte(unsigned lsb) const {
    return extract(n_, lsb, 16) + extract(lane(m_, lsb, 8), 0, 16);
  }

  [[nodiscard]] Bits reversed_bits() const {
    std::array<unsigned, 32> order{};
    std::iota(order.begin(), order.end(), 0);
    return reordered(m_, 1, order);
  }

  [[nodiscard]] Bits with_field() const {
    const unsigned end = op_.lsb + op_.width;
    Bits value = extract(m_, 0, op_.width);
    if (op_.lsb > 0) value = concat(value, extract(n_, 0, op_.lsb));
    return end == 32 ? value : concat(extract(n_, end, 32 - end), value);
  }

  [[nodiscard]] Bits selected() const {
    const auto byte = [&](unsigned i) {
      return if_then_else(extract(in_.ge, i, 1), extract(n_, 8 * i, 8),
                          extract(m_, 8 * i, 8));
    };
    return concat(concat(byte(3), byte(2)), concat(byte(1), byte(0)));
  }

  static Long word(Bits value) { return Long::of(value, false); }
  static Bits half(Bits of, bool high) {
    return sign_extend(extract(of, high ? 16 : 0, 16));
  }
  [[nodiscard]] Long signed_a() const { return Long::of(in_.a, true); }
  [[nodiscard]] Long rounded_a() const {
    return {in_.a, number(op_.rounds ? 0x8000'0000 : 0)};
  }
  /// `smull` and `umull` have none.
  [[nodiscard]] Long accumulator() const {
    return op_.a == kNoRegister ? word(number(0)) : Long{in_.d_hi, in_.a};
  }
  [[nodiscard]] Long product() const {
    return Long::product(n_, m_, op_.is_signed);
  }
  [[nodiscard]] Long halves(bool n_high, bool m_high) const {
    return Long::of(half(n_, n_high) * half(m_, m_high), true);
  }
  [[nodiscard]] Long dual() const {
    return halves(false, op_.m_high) + halves(true, !op_.m_high);
  }
  [[nodiscard]] Long word_by_half() const {
    const Long whole = Long::product(n_, half(m_, op_.m_high), true);
    return Long::of(
        concat(extract(whole.high, 0, 16), extract(whole.low, 16, 16)), true);
  }

  static Computed in_two(const Long& value) {
    return {{value.low}, value.high};
  }
  static Computed in_one(const Long& value) {
    return {.result = {value.low}, .saturated = ~value.fits_signed_word()};
  }
  static Computed noting(const Result& result) {
    return {.result = {result.value}, .saturated = result.overflow};
  }

  [[nodiscard]] Computed saturating(Result (*combine)(Bits, Bits, Bit),
                                    Bit carry) const {
    const Result second = op_.saturates
                              ? saturated(add_with_carry(n_, n_, truth(false)))
                              : Result{.value = n_, .overflow = truth(false)};
    Result result = saturated(combine(m_, second.value, carry));
    result.overflow = result.overflow | second.overflow;
    return noting(result);
  }

  [[nodiscard]] Computed in_lanes() const {
    const unsigned width = 8U * op_.bytes;
    const bool adds = op_.mnemonic == lanes_add;
    const auto above = [](Bits high, Bits low) {
      return low.width == 0 ? high : concat(high, low);
    };
    Computed all;
    for (unsigned lsb = 0; lsb < 32; lsb += width) {
      const Bits x = lane(n_, lsb, width);
      const Bits y = lane(m_, lsb, width);
      Bits exact = adds ? x + y : x - y;
      const Bit ge =
          adds && !op_.is_signed ? extract(exact, width, 1) : ~sign(exact);
      if (op_.saturates) {
        exact = saturate(exact, width, op_.is_signed).value;
      } else {
        all.ge = above(sign_extend(ge, op_.bytes), all.ge);
      }
      all.result.value = above(extract(exact, 0, width), all.result.value);
    }
    return all;
  }

  const Operation& op_;
  const Operands& in_;
  bool sets_flags_;
  Result shifted_;
  Bits n_ = in_.n;
  Bits m_ = shifted_.value;
};

}  // namespace

Computed compute(const Operation& op, const Operands& in, bool sets_flags) {
  return Computation(op, in, sets_flags).computed();
}

}  // namespace mondex::firmware::thumb
