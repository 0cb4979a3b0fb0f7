// The purses and limits with which a random run begins.
#pragma once

#include "props/fuzz/dice.hpp"
#include "world/scenario/rare_numbers.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::props {

/// A scenario with no steps yet: `purses` purses or, for 0, any number from 2
/// up, one stranger and, with a thief, up to two stolen cards. Its balances and
/// limits favour the rare numbers.
world::Scenario any_setting(Dice& dice, std::uint32_t purses,
                            const spec::Table& table,
                            const world::RareNumbers& rare);

/// Mostly one of the numbers itself, and sometimes its neighbour.
template <class T>
T about_one_of(Dice& dice, const std::vector<T>& numbers) {
  const T number = dice.any_of(numbers);
  return dice.one_of<T>(
      {number, number, number, number, number - 1, number + 1});
}

}  // namespace mondex::props
