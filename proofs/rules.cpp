// The one place where the purse's rules are compiled for symbols.
#include "purse/rules.hpp"

#include "proofs/fields.hpp"
#include "proofs/prover.hpp"

namespace mondex::proofs {

const Rules<Symbolic>& real_rules() {
  static const RealRules<Symbolic> rules;
  return rules;
}

}  // namespace mondex::proofs
