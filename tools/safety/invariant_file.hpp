// An invariant and its recoveries as a text file (docs/certificates.md).
// Nothing that is read is believed: all of it is proved again.
#pragma once

#include "proofs/safety/safety_proof.hpp"

namespace mondex::safety {

std::string argument_text(const spec::Table& table,
                          const proofs::Argument& argument);

/// It is read once, since standard input cannot be read again.
struct InvariantFile {
  std::string name;
  std::string text;

  explicit InvariantFile(const std::filesystem::path& path);
};

/// Throws BadInput, which names the line.
proofs::Argument read_argument(const InvariantFile& file,
                               const spec::Protocol<proofs::Symbolic>& protocol,
                               const proofs::Conditions& conditions);

/// The clauses of our purse's invariant that this vocabulary can state. Most
/// protocols are like ours, so a search does well to begin with them.
proofs::Clauses clauses_like_ours(
    const spec::Protocol<proofs::Symbolic>& protocol,
    const proofs::Vocabulary& vocabulary);

}  // namespace mondex::safety
