// `mondex explore --format` writes a whole small world.
#pragma once

#include "props/explore/explore.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

/// `format` is "html" or "dot". With no bounds it takes a world that suits it.
Exit explore_graph(const std::string& format,
                   const std::optional<world::Bounds>& given,
                   const props::ExploreOptions& options,
                   const std::string& variant);

}  // namespace mondex::cli
