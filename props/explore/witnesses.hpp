// Three things that must be able to happen, or a search has shown little.
#pragma once

#include "props/search/search.hpp"
#include "spec/logic.hpp"

namespace mondex::props {

inline constexpr Marks kFills = 4;    ///< a step makes an empty purse non-empty
inline constexpr Marks kEmpties = 8;  ///< a step empties a purse
inline constexpr Marks kLoses = 16;   ///< in this state some value is lost

constexpr Marks balance_witness(spec::Wide before, spec::Wide after) {
  if ((before == 0) == (after == 0)) return 0;
  return before == 0 ? kFills : kEmpties;
}

}  // namespace mondex::props
