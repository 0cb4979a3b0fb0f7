// `mondex contract`.
#pragma once

#include "props/search/search.hpp"
#include "spec/contract/rights.hpp"
#include "tools/cli/output.hpp"
#include "world/machine/bounds.hpp"

namespace mondex::cli {

struct ContractCheckCommand {
  std::string rules;
  std::string model;
  world::Bounds bounds;
  bool has_bounds = false;
  props::Budget budget;
  std::string variant;
  std::string trace;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

struct ContractAnalyseCommand {
  std::string rules;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

struct ContractMonitorCommand {
  std::string rules;
  std::string log;
  spec::contract::Enforcement enforcement =
      spec::contract::Enforcement::history;
  std::string variant;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

struct ContractComposeCommand {
  std::string file;
  bool strong = false;
  std::string format = "text";
  bool json = false;

  [[nodiscard]] Exit run() const;
};

}  // namespace mondex::cli
