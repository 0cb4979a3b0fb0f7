// A proof is about the rules on symbols, and is worth nothing if they do
// something else on machine words. C++ allows that by accident: it fixes no
// order for the two sides of `+`, and a compiler may pick one for each domain.
#pragma once

#include <optional>
#include <set>

#include "proofs/symbolic/domain.hpp"
#include "spec/protocol.hpp"

namespace mondex::proofs {

/// A protocol in both domains.
struct Variant {
  spec::Protocol<> native;
  spec::Protocol<Symbolic> symbolic;
  /// The numbers that are written in a user's file. A protocol that is built in
  /// has none, and is compared by our tests instead of before each verdict.
  std::optional<std::set<std::uint64_t>> literals;
};

/// Compares each rule and property of a file in the two domains. This is a
/// test, not a proof. Throws BadInput if they differ, and Inconclusive if the
/// test cannot be finished.
void require_agreement(const Variant& variant, unsigned threads);

}  // namespace mondex::proofs
