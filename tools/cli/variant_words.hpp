// What a page says about the variant that it shows.
#pragma once

#include "tools/cli/output.hpp"

namespace mondex::cli {

/// The keys `variant`, without any folder; `change`; `comment`, the paragraphs
/// at the top of its file; and `own_words`, with a sentence for each name that
/// the variant brings.
Json about_variant(const std::string& name);

}  // namespace mondex::cli
