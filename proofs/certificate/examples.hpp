// Writes runs of the native purse as examples, which Coq computes in the model.
#pragma once

#include "proofs/certificate/symbols.hpp"
#include "proofs/search/samples.hpp"

namespace mondex::certificate {

/// Each run that is chosen shows an answer that no earlier one did. Throws
/// Inconclusive if none completes a payment.
void write_examples(Symbols& symbols, const spec::Protocol<>& native,
                    const proofs::RandomRuns& runs, Sections& sections);

}  // namespace mondex::certificate
