// Generates long runs under a hostile terminal.
#pragma once

#include <rapidcheck/Gen.h>

#include "props/fuzz/fuzz.hpp"
#include "spec/protocol.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::props {

/// Runs of `steps` steps, on `purses` purses or, for 0, any number from 2 up.
/// The attacker watches what the purses answer, and chooses its next steps by
/// that. A run shrinks as in shrink.hpp.
rc::Gen<world::Scenario> hostile_runs(
    const spec::Protocol<>& protocol, std::uint32_t purses, std::size_t steps,
    const std::vector<world::RareNumbers>& rare_numbers = {});

}  // namespace mondex::props
