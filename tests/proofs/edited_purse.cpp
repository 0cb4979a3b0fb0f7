// Built against an edited copy of purse/: see edits.cmake. Succeeds if the
// prover refutes the obligation that its argument names.
#include "proofs/prover.hpp"
#include "proofs/symbolic/fields.hpp"
#include "purse/rules.hpp"

int main(int argc, char** argv) {
  using namespace mondex;
  if (argc != 2) return 2;
  const RealRules<proofs::Symbolic> edited;
  const proofs::Report report =
      proofs::prove_on_symbols(edited, {.only = argv[1]});
  return report.verdict() == world::Verdict::violated ? 0 : 1;
}
