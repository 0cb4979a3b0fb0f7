// The abstract machine of the RAISE development: three natural numbers.
// N is any exact integer type, native or symbolic.
#pragma once

#include <array>
#include <cstdint>

#include "spec/logic.hpp"

namespace mondex::spec::abstract {

template <class N>
struct Totals {
  N in_purses{};
  N in_transit{};
  N lost{};

  friend Totals operator+(const Totals& a, const Totals& b) {
    return {a.in_purses + b.in_purses, a.in_transit + b.in_transit,
            a.lost + b.lost};
  }
  friend auto operator==(const Totals& a, const Totals& b) {
    return all(a.in_purses == b.in_purses, a.in_transit == b.in_transit,
               a.lost == b.lost);
  }
};

template <class N>
auto natural(const Totals<N>& t) {
  return all(t.in_purses >= 0, t.in_transit >= 0, t.lost >= 0);
}

enum class Op : std::uint8_t { transfer_left, transfer_right, abort, no_op };

inline constexpr std::array kOps = {Op::transfer_left, Op::transfer_right,
                                    Op::abort, Op::no_op};

template <class N>
struct Step {
  Op op = Op::no_op;
  N value{};
  decltype(N{} == N{}) to_lost{};  ///< where TransferLeft puts the value
};

template <class N>
auto enabled(const Totals<N>& t, const Step<N>& step) {
  const N& v = step.value;
  switch (step.op) {
    case Op::transfer_left: return all(v >= 0, v <= t.in_purses);
    case Op::transfer_right:
    case Op::abort: return all(v >= 0, v <= t.in_transit);
    case Op::no_op: break;
  }
  return decltype(step.to_lost){true};
}

template <class N>
Totals<N> after(const Totals<N>& t, const Step<N>& step) {
  const N& v = step.value;
  const N gone = choose(step.to_lost, v, N{0});
  switch (step.op) {
    case Op::transfer_left:
      return {t.in_purses - v, t.in_transit + v - gone, t.lost + gone};
    case Op::transfer_right: return {t.in_purses + v, t.in_transit - v, t.lost};
    case Op::abort: return {t.in_purses, t.in_transit - v, t.lost + v};
    case Op::no_op: break;
  }
  return t;
}

/// What makes an operation, or a sequence of them, correct.
template <class N>
void correct(const Totals<N>& a, const Totals<N>& b, auto&& check) {
  check("no-value-creation",
        b.in_purses + b.in_transit <= a.in_purses + a.in_transit);
  check("all-value-accounted", b.in_purses + b.in_transit + b.lost ==
                                   a.in_purses + a.in_transit + a.lost);
}

}  // namespace mondex::spec::abstract
