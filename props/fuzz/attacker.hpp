// Generates long runs under a hostile terminal.
#pragma once

#include <rapidcheck/Gen.h>

#include "props/fuzz/fuzz.hpp"
#include "purse/rules.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::props {

/// Runs of `steps` steps, on `purses` purses or, for 0, any number from 2 up.
/// The terminal watches what `rules` answer; they must outlive the generator.
/// A run shrinks as in shrink.hpp.
rc::Gen<world::Scenario> hostile_runs(const Rules<>& rules,
                                      std::uint32_t purses, std::size_t steps);

}  // namespace mondex::props
