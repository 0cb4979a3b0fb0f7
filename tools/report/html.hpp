// What the two pages share. Each is one file that loads nothing.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "world/scenario/scenario.hpp"

namespace mondex::report {

/// The page that runs `script` on `data`, to which it adds the glossary.
std::string html(nlohmann::ordered_json data,
                 const nlohmann::ordered_json& own_words,
                 std::string_view script);

/// The scenario with each name replaced by its number between two marks. The
/// script puts the names back, each set apart from the text around it.
world::Scenario with_marked_names(world::Scenario scenario);

/// Each name by its number.
nlohmann::ordered_json names_of(const world::Labels& labels);

}  // namespace mondex::report
