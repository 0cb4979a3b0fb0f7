// The parts of `mondex fuzz` that `mondex check` uses too.
#pragma once

#include "props/fuzz/fuzz.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

std::string summary(const props::Fuzzing& result,
                    const props::FuzzOptions& options);
Json to_json(const props::Fuzzing& result, const props::FuzzOptions& options);

}  // namespace mondex::cli
