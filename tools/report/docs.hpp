// The parts of the docs that the pages quote, so that each is written once.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace mondex::report {

/// For each heading of docs/glossary.md, the sentence for each of its words.
/// The refusals come from their own table.
nlohmann::ordered_json glossary();

/// The list under this heading of docs/assurance.md.
std::vector<std::string> assurance_list(std::string_view heading);

}  // namespace mondex::report
