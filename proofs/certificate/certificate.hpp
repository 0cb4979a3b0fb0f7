// Writes a proof of safety as one Coq file (docs/certificates.md).
#pragma once

#include "proofs/safety/safety_proof.hpp"
#include "proofs/symbolic/agreement.hpp"

namespace mondex::certificate {

struct Options {
  std::vector<std::string> about;  ///< Lines that say what the file is about.
  proofs::RandomRuns runs;
  unsigned threads = 1;
};

/// The argument must prove all the variant's claims. Throws Inconclusive if no
/// proof for Coq is found.
std::string write(const proofs::Variant& variant,
                  const proofs::Argument& argument, const Options& options);

}  // namespace mondex::certificate
