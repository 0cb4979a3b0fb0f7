// The files in which `check --safety` keeps a proof (docs/certificates.md).
#pragma once

#include "tools/safety/safety.hpp"

namespace mondex::cli {

/// An empty name means that the file is not wanted.
struct ProofFiles {
  std::string invariant;
  std::string certificate;

  /// Throws BadInput if Coq would not take the certificate's name.
  void require_coq_name() const;

  /// Throws Inconclusive if no certificate can be made.
  void write(const std::string& name, const variants::Variant& variant,
             const proofs::Argument& argument,
             const safety::Options& options) const;
};

}  // namespace mondex::cli
