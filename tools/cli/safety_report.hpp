// How `check` tells its answer to "is the money safe?".
#pragma once

#include "tools/cli/output.hpp"
#include "tools/safety/safety.hpp"

namespace mondex::cli {

struct SafetyReport {
  safety::Answer answer;
  std::string summary;
  std::vector<std::string> reasons;  ///< For each claim, why it is not proved.
  std::vector<std::string> recoveries;
  std::vector<std::string> have_room;  ///< The recoveries assume it of these.
  std::vector<proofs::InvariantPart> invariant;

  static SafetyReport of(const safety::Answer& answer,
                         const spec::Protocol<>& protocol);

  /// "safe", "unsafe" or "unknown".
  [[nodiscard]] const char* word() const;
  /// Prints the invariant, or the step that could not be proved and what would
  /// help. An attack is printed as a trace instead.
  void print_reasons() const;
  void print_claims() const;
  /// The run that breaks the first claim that is violated.
  [[nodiscard]] std::optional<world::Scenario> attack() const;
  /// Adds the keys `safety` and `safety_details`.
  void add_to(Json& report) const;
};

/// What a verdict assumes of forgery, with or without stolen cards.
const char* assumption(bool with_thief);
/// Prints what `safe` assumes, and what it does not cover.
void print_scope(bool with_thief);

/// What goes wrong in a run, as in "money is created in a real run of 5 steps".
std::string harm_in(const world::Replay& replay);

}  // namespace mondex::cli
