// `mondex explore --find` gives a shortest run to a state that the user
// describes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "props/explore/explore.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

struct FindRequest {
  std::vector<std::string> conditions;
  std::optional<world::Bounds> bounds;  ///< If none, the defaults are searched.
  props::ExploreOptions options;
  std::string variant;
  std::string trace;
};

Exit explore_find(const FindRequest& request, bool json);

}  // namespace mondex::cli
