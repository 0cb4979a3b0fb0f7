// Loads a variant's file into the command.
#pragma once

#include "tools/variants/variant.hpp"

namespace mondex::variants {

/// Compiles the file unless it is in the cache. Throws as `compile` does.
Variant load(const std::string& file);

}  // namespace mondex::variants
