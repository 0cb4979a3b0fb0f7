// Proves the purse, for any number of purses and any limits.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "proofs/symbolic/agreement.hpp"
#include "spec/protocol.hpp"
#include "world/verdict.hpp"

namespace mondex::proofs {

struct Options {
  /// Keeps the obligations whose names contain this; * and ? are wildcards.
  std::string only;
  /// Invariants that are neither assumed nor proved.
  std::set<std::string> without;
  /// If not empty, receives one SMT-LIB file for each obligation.
  std::filesystem::path smt2;
  double timeout_seconds = 60;  ///< for each query
  unsigned threads = 1;
  /// Finding a small counterexample is slow. Without this, only the first of
  /// the failures that share their hypotheses gets one.
  bool explain_all = false;
};

struct Obligation {
  std::string name;  ///< level/operation/conjunct
  world::Verdict verdict = world::Verdict::inconclusive;
  /// A counterexample or a reason.
  std::vector<std::string> explanation;

  [[nodiscard]] std::string level() const;
  [[nodiscard]] std::string operation() const;
  [[nodiscard]] std::string conjunct() const;
};

struct Report {
  std::vector<Obligation> obligations;
  double seconds = 0;
  /// Why it stopped early, if it did. Then it cannot hold.
  std::string cut_off;
  /// The protocol states properties, which only `check` proves.
  bool leaves_properties = false;

  [[nodiscard]] world::Verdict verdict() const;
  /// Sets `cut_off` if there has been a request to stop.
  void note_any_stop();
};

/// The names that `Options::without` takes.
std::set<std::string> invariant_names();

/// Throws BadInput for an unknown invariant, a pattern that matches nothing or
/// a directory that cannot be written.
Report prove_on_symbols(const spec::Protocol<Symbolic>& protocol,
                        const Options& options);

/// The same, but it holds only if the two domains also agree.
Report prove(const Variant& variant, const Options& options);

/// Gives a variant on symbols or, with no name, the purse that ships. Throws
/// BadInput.
const Rules<Symbolic>& symbolic_rules(std::string_view variant = {});

}  // namespace mondex::proofs
