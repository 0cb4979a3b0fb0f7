// Is the money safe? This puts the prover and the native engines together: only
// a proof says `safe`, and only a run that replays says `unsafe`.
#pragma once

#include <optional>

#include "proofs/safety/safety_proof.hpp"
#include "tools/variants/variant.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::safety {

struct Options {
  std::uint64_t seed = 1;
  double timeout_seconds = 120;  ///< For the whole search, roughly.
  unsigned threads = 1;
  std::filesystem::path smt2;  ///< If not empty, it receives the obligations.
};

struct Answer {
  /// `holds` is safe, `violated` unsafe, and `inconclusive` unknown.
  world::Verdict verdict = world::Verdict::inconclusive;
  std::optional<world::Scenario> attack;
  proofs::SafetyProof proof;
  /// Did a real run complete a payment? A purse that pays nobody harms nobody.
  bool pays = false;
  double seconds = 0;
};

Answer decide(const variants::Variant& variant, const Options& options);

}  // namespace mondex::safety
