// Is the money safe? Each claim is answered by itself. This puts the prover and
// the native engines together: only a proof says `safe`, and only a run that
// replays says `unsafe`.
#pragma once

#include <optional>

#include "proofs/safety/safety_proof.hpp"
#include "tools/variants/variant.hpp"
#include "world/scenario/rare_numbers.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::safety {

struct Claim;

struct Options {
  std::uint64_t seed = 1;
  double timeout_seconds = 120;  ///< For the whole search, roughly.
  unsigned threads = 1;
  std::string only;           ///< One claim, or empty for all.
  bool stop_at_harm = false;  ///< Once a claim is violated, none is proved.
  /// If not empty, nothing is searched for: the proof must follow from this
  /// file.
  std::filesystem::path invariant;
  std::filesystem::path smt2;  ///< If not empty, it receives the obligations.
  /// It hears of each violation as soon as it is found, and whether that is the
  /// one whose attack the answer will have in any case.
  std::function<void(const Claim&, bool is_final)> on_attack{};
};

struct Claim {
  std::string name;
  /// `holds` is proved, and `inconclusive` unknown.
  world::Verdict verdict = world::Verdict::inconclusive;
  std::optional<world::Scenario> attack;
  /// The last attempt at its proof, if that failed.
  proofs::SafetyProof failure;
};

struct Answer {
  /// `holds` is safe, `violated` unsafe, and `inconclusive` unknown.
  world::Verdict verdict = world::Verdict::inconclusive;
  std::vector<Claim> claims;
  /// It proves the claims that hold.
  proofs::SafetyProof proof;
  /// Did a real run complete a payment? A purse that pays nobody harms nobody.
  bool pays = false;
  bool is_given = false;  ///< The invariant was read from a file.
  double seconds = 0;

  /// The first claim that has this verdict, or null.
  [[nodiscard]] const Claim* first(world::Verdict wanted) const;
};

/// The variant in a world where any number of cards may be stolen.
variants::Variant with_thief(variants::Variant variant);

/// Throws BadInput if `options.only` is no claim of the variant.
Answer decide(const variants::Variant& variant, const Options& options);

/// The runs from which a proof's samples and a certificate's examples are
/// taken.
proofs::RandomRuns random_runs(
    const spec::Protocol<>& protocol,
    const std::vector<world::RareNumbers>& rare = {});

}  // namespace mondex::safety
