// Checks the explorer's states and steps, in full unless the same has passed.
#pragma once

#include "props/explore/harm_checks.hpp"
#include "props/explore/passed_checks.hpp"
#include "spec/properties/safety.hpp"

namespace mondex::props {

/// Threads may share it. Each `world` is a Summarised.
class ModelChecks {
 public:
  ModelChecks(const spec::Protocol<>& protocol, const world::Bounds& bounds,
              world::Checks checks, LocalStates& locals,
              const TransitionCache& transitions, PassedChecks& passed);

  /// Turns off the memory of passed checks, so that a test can compare.
  void check_in_full(bool in_full) { in_full_ = in_full; }
  [[nodiscard]] bool is_in_full() const { return in_full_; }

  /// Whether the state is bad, and whether value is lost in it.
  Marks marks_of(auto world) {
    if (checks_ != world::Checks::accounting && !is_sound(world))
      return kBadState;
    const spec::abstract::Totals<spec::Wide> totals = totals_of(world);
    Marks marks = totals.lost > 0 ? kLoses : 0;
    if (checks_ == world::Checks::safety) return marks;
    spec::abstract::correct({issued_}, totals,
                            [&](const char* /*name*/, bool truth) {
                              if (!truth) marks |= kBadState;
                            });
    return marks;
  }

  /// All the checks of a state but those of its totals. It needs no summaries.
  [[gnu::noinline]] bool check_state(State state);

  struct Outcome {
    State to = 0;
    Marks marks = 0;
  };
  /// Takes a step of n's and checks it.
  Outcome take(Summarised<> world, Name n, const Transition& transition);

 private:
  // A variant's own property may read anything, so it has no short cut.
  bool is_sound(auto world) {
    if (!world.has_sides || has_properties_) return check_state(world.state);
    bool known = true;
    world.for_each_purse([&](Name n, const LocalSummary& own) {
      known = known && passed_.knows(own, world.others(n));
    });
    return known || check_and_remember(world);
  }

  /// A payment counts if its payee awaits it and its payer has debited it.
  [[nodiscard]] spec::abstract::Totals<spec::Wide> totals_of(auto world) const {
    spec::abstract::Totals<spec::Wide> totals;
    std::uint32_t debited_bits = 0;
    world.for_each_purse([&](Name, const LocalSummary& own) {
      totals.in_purses += own.balance;
      debited_bits |= own.debited_bits;
    });
    world.for_each_purse([&](Name, const LocalSummary& payee) {
      if ((payee.awaited_bits & debited_bits) == 0) return;
      for (const std::uint32_t number : payee.awaited()) {
        const auto& [payment, payer, share] = transitions_.awaited(number);
        if ((bit_for(payment) & debited_bits) != 0 &&
            std::ranges::count(world.of(payer).debited(), payment) != 0)
          totals = totals + share;
      }
    });
    return totals;
  }

  [[gnu::noinline]] bool check_and_remember(Summarised<> world);
  bool step_is_sound(Summarised<> from, Name n, State to,
                     const Transition& transition);

  const spec::Protocol<>& protocol_;
  world::Checks checks_;
  spec::Wide issued_;
  bool has_properties_;
  bool in_full_ = false;
  LocalStates& locals_;
  const TransitionCache& transitions_;
  PassedChecks& passed_;
  HarmChecks harm_;
};

}  // namespace mondex::props
