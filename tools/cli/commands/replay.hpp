// `mondex replay`.
#pragma once

#include <string>

#include "tools/cli/output.hpp"

namespace mondex::cli {

struct ReplayCommand {
  std::string file;
  std::string format = "text";
  std::string variant;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

}  // namespace mondex::cli
