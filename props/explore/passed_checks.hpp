// Most checks repeat ones already made. This remembers the truths on which a
// check has passed, so that it need not be made on the same truths again.
//
// It judges nothing itself: whatever it has not seen goes to the full check.
#pragma once

#include "props/explore/summarised.hpp"

namespace mondex::props {

/// Threads may share it. Each function takes the summaries of one world, all of
/// which must have sides.
///
/// The invariants at a payment read only its two sides. Those at a purse read
/// only the purse and the standing of the payment that it holds. Those at its
/// records and messages read only its local state.
class PassedChecks {
 public:
  /// Have the invariants held at points like all of this local state's?
  [[nodiscard]] bool knows(const LocalSummary& local, auto others) const {
    for (const auto& [own, other] : local.mentions()) {
      if (!payments_[own | others.side(other)].load(kRelaxed)) return false;
    }
    const std::uint64_t held =
        local.held.own | standing(others, local.held.other);
    return local.passed.load(kRelaxed) &&
           (local.purse->passed[held / 64].load(kRelaxed) >> held % 64 & 1U) !=
               0;
  }

  /// Notes that they hold there in this world.
  void add(const LocalSummary& local, Others others) {
    if (knows(local, others)) return;
    for (const auto& [own, other] : local.mentions()) {
      std::atomic<bool>& passed = payments_[own | others.side(other)];
      if (!passed.load(kRelaxed)) passed = true;
    }
    const std::uint64_t held =
        local.held.own | standing(others, local.held.other);
    local.purse->passed[held / 64] |= std::uint64_t{1} << held % 64;
    local.passed = true;
  }

  /// A payer that does not mention a payment knows only its own progress. Have
  /// the invariants held on this side of the payee's, whatever that progress?
  [[nodiscard]] bool knows_with_silent_payer(Side payee) const {
    for (unsigned each = 0; each < 1U << sizeof(spec::Progress<Native>);
         ++each) {
      if (!payments_[payee | each << kStandingBits].load(kRelaxed))
        return false;
    }
    return true;
  }

  /// The checks of one actor's steps. A step's key is a word for all that its
  /// check reads, which StepReads lists. From its lowest bit, it has the number
  /// of the details, the standing of each of `reads`, and the actor's part.
  template <class World>
  class Steps {
   public:
    Steps(PassedChecks& passed, const LocalSummary& actor, World others)
        : keys_(passed.steps_.data()),
          others_(others),
          actors_part_((others.balance(actor.held.other) << kStandingBits |
                        standing(others, actor.held.other))
                       << kActorsPlace) {}

    [[nodiscard]] std::uint64_t key_of(const Transition& step,
                                       std::span<const OtherSide> reads) const {
      std::uint64_t standings = 0;
      for (std::size_t i = 0; i < reads.size(); ++i)
        standings |= standing(others_, reads[i]) << i * kStandingBits;
      return actors_part_ | standings << StepDetails::kNumberBits |
             step.details;
    }

    [[nodiscard]] bool knows(std::uint64_t key) const {
      const auto* slot = slot_for(key);
      return slot[0].load(kRelaxed) == key ||
             slot[kSlots].load(kRelaxed) == key;
    }

    /// It may push out an older key, whose step is then checked once more.
    void add(std::uint64_t key) const {
      auto* slot = slot_for(key);
      const std::uint64_t older = slot[0].exchange(key, kRelaxed);
      if (older != 0) slot[kSlots].store(older, kRelaxed);
    }

   private:
    static constexpr int kActorsPlace = 64 - kBalanceBits - kStandingBits;
    static_assert(StepDetails::kNumberBits +
                      std::tuple_size_v<OtherSides> * kStandingBits <=
                  kActorsPlace);

    /// A purse's steps tend to have consecutive numbers, which are added to the
    /// hash so that their keys share lines of the cache.
    [[nodiscard]] std::atomic<std::uint64_t>* slot_for(
        std::uint64_t key) const {
      const std::uint64_t hash =
          (key >> StepDetails::kNumberBits) * 0x9E3779B97F4A7C15;
      return keys_ + ((hash >> (64 - kSlotBits)) + key) % kSlots;
    }

    std::atomic<std::uint64_t>* keys_;
    World others_;
    std::uint64_t actors_part_;
  };

 private:
  static constexpr auto kRelaxed = std::memory_order_relaxed;
  /// A key has one of these slots, and a second as far again.
  static constexpr int kSlotBits = 17;
  static constexpr std::size_t kSlots = 1U << kSlotBits;

  static std::uint64_t standing(const auto& others, OtherSide other) {
    return others.side(other) & kStandingMask;
  }

  std::array<std::atomic<bool>, 1U << kSideBits> payments_{};
  std::vector<std::atomic<std::uint64_t>> steps_ =
      std::vector<std::atomic<std::uint64_t>>(2 * kSlots);
};

}  // namespace mondex::props
