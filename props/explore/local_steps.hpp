// Calls the real rules in one local state, and describes what they did.
#pragma once

#include "props/explore/summaries.hpp"
#include "props/explore/witnesses.hpp"
#include "spec/protocol.hpp"
#include "world/lockstep/lockstep.hpp"

namespace mondex::props {

/// Threads may share it.
class LocalSteps {
 public:
  LocalSteps(const spec::Protocol<>& protocol, const world::Bounds& bounds,
             world::Checks checks, LocalStates& locals,
             const SideFinder& sides);

  /// See PurseSummary::useful_steps.
  [[nodiscard]] std::vector<std::uint32_t> useful_steps(
      const SharedPurse& purse) const;
  /// The steps that need no message from another purse.
  std::vector<Transition> own_steps(Name n, LocalId id,
                                    std::span<const std::uint32_t> useful);
  /// The steps that deliver this item.
  std::vector<Transition> reaction(Name n, LocalId id, const Item& item);

  [[nodiscard]] const StepDetails& details(const Transition& of) const {
    return details_[of.details];
  }

 private:
  struct Deliveries {
    std::atomic<bool> are_known = false;
    std::vector<spec::Step<>> steps;
  };

  [[nodiscard]] std::vector<spec::Step<>> deliveries(const Item& item,
                                                     Name n) const;
  [[nodiscard]] bool breaks_postcondition(const Purse<>& before,
                                          const spec::Step<>& step,
                                          const spec::Effect<>& effect) const;
  [[nodiscard]] bool is_futile(const spec::ModelPurse<>& before,
                               const spec::Step<>& step,
                               const spec::Effect<>& effect) const;
  [[nodiscard]] PaymentSet<> asked_after(const LocalState& local,
                                         const spec::Step<>& step,
                                         const spec::Effect<>& effect) const;
  void try_step(LocalId id, const spec::Step<>& step,
                std::vector<Transition>& transitions);
  Transition transition_for(LocalId id, const spec::Step<>& step,
                            const spec::Effect<>& effect);
  const Item* item_sent(const spec::Effect<>& effect);
  std::uint32_t number_of(StepDetails&& wanted, const std::string& own_reads);

  spec::Protocol<> protocol_;
  world::Bounds bounds_;
  world::Checks checks_;
  bool has_step_property_;
  LocalStates& locals_;
  const SideFinder& sides_;
  std::vector<std::vector<spec::Step<>>> unprotected_;
  StableArray<StepDetails> details_;
  /// For each purse, the steps that deliver each item.
  std::array<StableArray<Deliveries>, world::kMaxBoundedPurses> deliveries_;

  alignas(64) std::mutex mutex_;  ///< for new details and deliveries
  std::unordered_map<std::string, std::uint32_t> numbers_;
};

}  // namespace mondex::props
