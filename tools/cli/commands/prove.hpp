// `mondex prove`.
#pragma once

#include "proofs/prover.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

struct ProveCommand {
  proofs::Options options;
  std::string variant;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

Json to_json(const proofs::Report& report, const proofs::Options& options);
void print_failures(const proofs::Report& report);

}  // namespace mondex::cli
