// `mondex explore --terminal` checks the terminal that `pay` runs.
#pragma once

#include "props/search/search.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

Exit explore_terminal(const std::string& variant, unsigned retries,
                      const props::Budget& budget, bool json);

}  // namespace mondex::cli
