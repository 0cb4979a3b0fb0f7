// The abstract state of a whole world. Sixteen full purses already overflow
// 64 bits, so these sums are unbounded.
#pragma once

#include <boost/multiprecision/cpp_int.hpp>

#include "spec/machines/abstract.hpp"

namespace mondex::spec {

using Money =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                  boost::multiprecision::et_off>;
using Totals = abstract::Totals<Money>;

inline Totals unbounded(const abstract::Totals<Wide>& part) {
  return {Money(part.in_purses), Money(part.in_transit), Money(part.lost)};
}

}  // namespace mondex::spec
