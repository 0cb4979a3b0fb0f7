// The parts of the docs that the pages quote, so that each is written once.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace mondex::report {

/// For each heading of docs/glossary.md, the sentence for each of its words.
/// The refusals come from their own table.
nlohmann::ordered_json glossary();

/// The lists of docs/assurance.md, docs/safety.md and docs/firmware.md that say
/// what a proof assumes or leaves out.
nlohmann::ordered_json limits_of_proofs();

}  // namespace mondex::report
