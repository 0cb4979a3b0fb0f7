// `mondex issuer`.
#pragma once

#include <optional>
#include <string>

#include "tools/cli/commands/card.hpp"

namespace mondex::cli {

struct IssuerInitCommand {
  std::string database;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

struct IssuerIssueCommand {
  std::string database;
  std::string card;
  std::optional<Native::Name> name;
  card::Terms terms;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

struct IssuerCollectCommand {
  std::string database;
  std::string card;
  bool abandon = false;
  double timeout = kDefaultTimeout;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

struct IssuerReconcileCommand {
  std::string database;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

}  // namespace mondex::cli
