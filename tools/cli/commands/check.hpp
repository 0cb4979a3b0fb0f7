// `mondex check` and `mondex variants`.
#pragma once

#include <string>

#include "tools/cli/output.hpp"

namespace mondex::cli {

struct CheckCommand {
  std::string variant;
  std::string report;
  std::string trace;
  std::uint64_t seed = 1;
  unsigned threads = 1;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

struct VariantsCommand {
  bool json = false;

  [[nodiscard]] Exit run() const;
};

}  // namespace mondex::cli
