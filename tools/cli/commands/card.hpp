// `mondex card`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/card/card_file.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

inline constexpr double kDefaultTimeout = 5;

struct CardShowCommand {
  std::string card;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

struct CardApduCommand {
  std::string card;
  std::vector<std::string> apdus;
  double timeout = kDefaultTimeout;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

struct CardServeCommand {
  std::string card;
  std::string variant;
  std::optional<std::uint16_t> port;
  bool vpcd = false;
  card::Tear tear;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

}  // namespace mondex::cli
