// Turns a solution into a call that can be run, and runs it in the emulator.
#pragma once

#include "proofs/firmware/machine.hpp"
#include "proofs/firmware/prover.hpp"

namespace mondex::firmware {

struct Refutation {
  Concern concern{};
  Counterexample counterexample;
};

/// `query` must be satisfiable, and `accesses` those of its path. Returns
/// nothing unless the emulator, with the real MAC, breaks a claim too. It
/// spends about so many seconds at most on choosing the call.
std::optional<Refutation> confirm(Path query, const Accesses& accesses,
                                  Setting& setting, const Options& options,
                                  double seconds);

}  // namespace mondex::firmware
