// Tells in whole sentences what a step did, and what was wrong with it.
#pragma once

#include <string>
#include <vector>

#include "world/lockstep/lockstep.hpp"
#include "world/text/labels.hpp"

namespace mondex::world {

/// "epr -> epa; balance 10 -> 7; sends val alice>bob:3@0,0".
std::string describe_changes(const Labels& labels,
                             const spec::ModelPurse<>& before,
                             const spec::Effect<>& effect);

/// What the purse did, against what the purse that ships does in its place. It
/// is empty if they agree, or if ours has no such operation.
std::string describe_departure(const Labels& labels, const Purse<>& before,
                               const spec::Step<>& step,
                               const spec::Effect<>& effect);

/// How money was created, vanished or went astray.
struct Harm {
  /// The ledger defines harm. Mondex's totals may change although it sees
  /// none, and that breaks only our specification. The gravest comes first.
  enum class Breaks : std::uint8_t { no_creation, another_claim, totals };

  std::string what;  ///< "Money is created"
  std::string sums;  ///< What does not add up.
  std::string who;   ///< Who gained or lost how much, and how.
  Breaks breaks = Breaks::no_creation;
  /// Who is better or worse off for the whole run so far. It may be empty.
  std::string in_all{};
};

/// The harm by the ledger that a step is reported for, if any.
std::optional<Harm> harm_by_ledger(const Labels& labels,
                                   const Outcome& outcome);

/// The step must have changed the sum of Mondex's totals. `ledger_agrees` says
/// that the ledger has the same change.
Harm harm_by_totals(const Labels& labels, const Outcome& outcome,
                    const std::string& sum_before, const std::string& sum_after,
                    bool ledger_agrees);

}  // namespace mondex::world
