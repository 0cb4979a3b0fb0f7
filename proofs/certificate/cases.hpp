// States and proves the cases of a certificate's induction: the first state,
// each operation, and what is claimed of any state.
#pragma once

#include "proofs/certificate/claims.hpp"
#include "proofs/certificate/syntax.hpp"

namespace mondex::certificate {

/// `source` has the definitions that the other sections have made. Throws
/// Inconclusive if a case cannot be proved.
void write_cases(Symbols& symbols, const std::vector<Fact>& facts,
                 const Source& source, unsigned threads, Sections& sections);

}  // namespace mondex::certificate
