// `mondex prove --firmware` proves a card's machine code.
#pragma once

#include "proofs/firmware/prover.hpp"
#include "tools/cli/flags.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

/// `--allow CLAINS`, which needs `--firmware`.
void declare_allow(Flags& flags, firmware::OwnCommands& allowed);

struct FirmwareProof {
  firmware::Options options;
  firmware::Report report;

  FirmwareProof(const chip::Image& image, firmware::Options asked);

  void print() const;
  void print_failures() const;
  [[nodiscard]] Json json() const;
};

}  // namespace mondex::cli
