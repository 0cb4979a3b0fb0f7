// The parts of `mondex prove` that `mondex check` uses too.
#pragma once

#include "proofs/prover.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

/// Says why a proof was cut off, and how much of it was done.
std::string how_far(const proofs::Report& report);

Json to_json(const proofs::Obligation& obligation);
Json to_json(const proofs::Report& report, const proofs::Options& options);
void print_failures(const proofs::Report& report);

}  // namespace mondex::cli
