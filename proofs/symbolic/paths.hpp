// Runs a rule or a property on symbols, down each of its paths.
//
// When the code converts a symbolic truth value to `bool`, a recorder decides
// and notes the condition. Each function throws Inconclusive if the code has
// more paths than the prover will follow, or never returns.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <vector>

#include "proofs/symbolic/fields.hpp"
#include "world/errors.hpp"

namespace mondex::proofs {

using Deadline = std::chrono::steady_clock::time_point;

/// A test that a path branches on, or one that it requires to hold.
struct Event {
  Term test = nullptr;
  bool holds = true;
};

struct Followed {
  Bool covered = false;          ///< some path is taken
  Bool no_wrap = true;           ///< its arithmetic is exact
  Bool in_bounds = true;         ///< its indexes are in range
  std::vector<Bool> conditions;  ///< under which each path is taken
  /// For each path, the truths that the code computes on it.
  std::vector<std::vector<Term>> truths;
  std::vector<std::vector<Event>> events;  ///< For each path, in order.
};

struct Paths : Followed {
  spec::Effect<Symbolic> effect;  ///< of whichever path is taken
};

struct Truth : Followed {
  Bool result;  ///< of whichever path is taken
};

/// Paths that contradict `known` are skipped. `covered` exposes any mistake.
Paths follow_paths(const std::function<spec::Effect<Symbolic>()>& code,
                   std::span<const Term> known,
                   Deadline deadline = Deadline::max());

/// With nothing taken as known, the paths leave out no case.
Truth follow_test(const std::function<Bool()>& test);

/// What a variant's property or hint says, whichever path it takes. It is taken
/// to be false wherever its arithmetic wraps, since C++ may compute natively in
/// a wider type and get another result.
Bool truth_of(Symbolic domain, const std::function<Bool()>& test);

}  // namespace mondex::proofs
