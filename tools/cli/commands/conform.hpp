// `mondex conform`.
#pragma once

#include "tools/cli/commands/card.hpp"

namespace mondex::cli {

struct ConformCommand {
  std::string card;
  std::string reset;
  std::string junit;
  std::string vectors;
  std::string new_card;
  double timeout = kDefaultTimeout;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

}  // namespace mondex::cli
