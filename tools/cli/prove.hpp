// `mondex prove`.
#pragma once

#include "proofs/prover.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

struct ProveCommand {
  proofs::Options options;
  bool json = false;

  [[nodiscard]] Exit run() const;
};

}  // namespace mondex::cli
