// Reads what follows `expect` in a line of a scenario.
#pragma once

#include "world/scenario/value_reader.hpp"

namespace mondex::world {

/// `setting` has the purses that have been declared so far.
Expectation read_expectation(LineReader& in, ValueReader& read,
                             const Scenario& setting);

}  // namespace mondex::world
