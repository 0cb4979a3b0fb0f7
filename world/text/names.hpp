// The protocol's own words for its values, as reports and scenario files use
// them.
#pragma once

#include <string_view>

#include "spec/machines/abstract.hpp"
#include "spec/machines/intermediate.hpp"

namespace mondex::world {

std::string_view word(Status status);
std::string_view word(Kind kind);
std::string_view word(Refusal refusal);
std::string_view word(spec::Barrier barrier);
std::string_view word(spec::Op op);
std::string_view word(spec::intermediate::Op op);
std::string_view word(spec::abstract::Op op);

/// The name of the reason that a step was refused; empty if it was accepted.
std::string_view refusal_word(const spec::Effect<>& effect);
/// The same reason as a clause: "the value is above the balance".
std::string_view refusal_cause(const spec::Effect<>& effect);
std::string_view cause(Refusal refusal);

}  // namespace mondex::world
