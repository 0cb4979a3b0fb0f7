// The abstract state of a whole world. Sixteen full purses already overflow
// 64 bits, so these sums are unbounded.
#pragma once

#include <boost/multiprecision/cpp_int.hpp>

#include "spec/machines/abstract.hpp"

namespace mondex::spec {

using Unbounded =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                  boost::multiprecision::et_off>;
using Totals = abstract::Totals<Unbounded>;

inline Totals unbounded(const abstract::Totals<Wide>& part) {
  return {Unbounded(part.in_purses), Unbounded(part.in_transit),
          Unbounded(part.lost)};
}

}  // namespace mondex::spec
