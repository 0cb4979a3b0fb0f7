// `mondex pay`.
#pragma once

#include "tools/cli/commands/card.hpp"
#include "world/terminal/terminal.hpp"

namespace mondex::cli {

struct PayCommand {
  std::array<std::string, 2> cards;  ///< by Party
  std::optional<Native::Value> amount;
  bool resume = false;
  bool abandon = false;
  unsigned retries = world::Order{}.retries;
  std::uint64_t tear_at = 0;  ///< 0 for never
  double timeout = kDefaultTimeout;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

}  // namespace mondex::cli
