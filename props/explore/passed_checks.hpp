// Most checks repeat ones already made. This remembers the truths on which a
// check has passed, so that it need not be made on the same truths again.
//
// It judges nothing itself: whatever it has not seen goes to the full check.
#pragma once

#include "props/explore/transition_cache.hpp"

namespace mondex::props {

/// Threads may share it. Each function takes the summaries of one world, all of
/// which must have sides.
class PassedChecks {
 public:
  using World = std::span<const LocalSummary* const>;

  /// Have the invariants held at points like all of this world's?
  [[nodiscard]] bool knows(World world) const {
    bool known = true;
    for (const LocalSummary* local : world) {
      for (const auto& [own, other] : local->mentions())
        known &= payments_[own | side(world, other)].load(kRelaxed);
      const Side held = held_by(world, *local);
      known &= (local->passed[held / 64].load(kRelaxed) >> held % 64 & 1U) != 0;
    }
    return known;
  }

  /// Notes that all the invariants hold in this world.
  void add(World world) {
    for (const LocalSummary* local : world) {
      for (const auto& [own, other] : local->mentions()) {
        std::atomic<bool>& passed = payments_[own | side(world, other)];
        if (!passed.load(kRelaxed)) passed = true;
      }
      const Side held = held_by(world, *local);
      local->passed[held / 64] |= std::uint64_t{1} << held % 64;
    }
  }

  /// A word for all that this step's check reads. It must have a number.
  static std::uint64_t key_of(World world, const StepDetails& step) {
    static_assert(StepDetails::kNumberBits + LocalSummary::kBalanceBits +
                      StepReads::kMaxPayments * kStandingBits <=
                  64);
    std::uint64_t key = 0;
    for (const OtherSide other :
         std::span(step.payments).first(step.payment_count))
      key = key << kStandingBits | (side(world, other) & kStandingMask);
    key <<= LocalSummary::kBalanceBits;
    if (step.held) key |= world[step.held->purse]->short_balance;
    return key << StepDetails::kNumberBits | step.number;
  }

  [[nodiscard]] bool knows_step(std::uint64_t key) const {
    const std::size_t slot = slot_of(key);
    return steps_[slot].load(kRelaxed) == key ||
           steps_[slot ^ 1U].load(kRelaxed) == key;
  }

  /// It may push out an older key, whose step is then checked once more.
  void add_step(std::uint64_t key) {
    const std::size_t slot = slot_of(key);
    const std::uint64_t older = steps_[slot].exchange(key, kRelaxed);
    if (older != 0) steps_[slot ^ 1U].store(older, kRelaxed);
  }

 private:
  static constexpr auto kRelaxed = std::memory_order_relaxed;
  static constexpr int kSlotBits = 18;

  static Side side(World world, OtherSide other) {
    return world[other.purse]->side(other.place);
  }

  /// The invariants at a purse, its records and its messages read only its own
  /// local state, and this.
  static Side held_by(World world, const LocalSummary& local) {
    return local.holds ? side(world, local.held) & kStandingMask : 0;
  }

  static std::size_t slot_of(std::uint64_t key) {
    return key * 0x9E3779B97F4A7C15 >> (64 - kSlotBits);
  }

  std::array<std::atomic<bool>, 1U << kSideBits> payments_{};
  std::vector<std::atomic<std::uint64_t>> steps_ =
      std::vector<std::atomic<std::uint64_t>>(1U << kSlotBits);
};

}  // namespace mondex::props
