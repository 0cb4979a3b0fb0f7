// Keeps the ledger in the explorer's worlds, and looks for harm there.
#pragma once

#include "props/explore/transition_cache.hpp"
#include "props/search/memo.hpp"
#include "world/lockstep/recovery.hpp"

namespace mondex::props {

/// Most of these checks read only a payment's two purses. One that was seen to
/// read no others, and passed, is not made again on the same two local states.
/// Threads may share it.
class HarmChecks {
 public:
  /// While `in_full` is true, every check is made again.
  HarmChecks(const spec::Protocol<>& protocol, spec::Wide issued,
             world::Checks checks, LocalStates& locals, const bool& in_full);

  /// Is there more money than was issued, or a payment that nothing closes?
  bool shows_harm(State state);
  /// Opens or closes a payment in `to`, and says whether the step does harm.
  bool does_harm(State from, State& to, const StepDetails& details);

 private:
  bool is_stranded(State state, const Item& open);
  bool enter(const PackedView& before, State& to, const spec::Step<>& step);
  [[nodiscard]] State part_of(Name n) const;

  const spec::Protocol<>& protocol_;
  spec::Wide issued_;
  bool keeps_ledger_;
  bool checks_creation_;
  bool checks_recovery_;
  LocalStates& locals_;
  world::RecoveryMemory recoveries_;
  Memo passed_;
  const bool& in_full_;
};

}  // namespace mondex::props
