// Writes a protocol's properties, and the invariant and the recoveries that
// were found for it, in Coq.
#pragma once

#include "proofs/certificate/symbols.hpp"
#include "proofs/safety/safety_proof.hpp"

namespace mondex::certificate {

/// One conjunct of the invariant. It holds for all values of its variables.
struct Fact {
  std::string name;
  /// Some of n, p, q and l, which are a name, two payments and a log.
  std::string variables;

  /// `name world arguments`
  [[nodiscard]] std::string at(
      const std::string& world,
      const std::map<char, std::string>& point = {}) const;
};

std::vector<Fact> write_claims(Symbols& symbols,
                               const proofs::Argument& argument,
                               Sections& sections);

}  // namespace mondex::certificate
