// A proof is about the rules on symbols, and is worth nothing if they do
// something else on machine words. C++ allows that by accident: it fixes no
// order for the two sides of `+`, and a compiler may pick one for each domain.
#pragma once

#include "proofs/symbolic/domain.hpp"
#include "spec/protocol.hpp"

namespace mondex::proofs {

/// Runs the native rules down every path of the symbolic ones, each on a few
/// random inputs. This is a test, not a proof. Throws BadInput if they differ.
void require_agreement(const spec::Protocol<>& native,
                       const spec::Protocol<Symbolic>& symbolic,
                       unsigned threads);

}  // namespace mondex::proofs
