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
    const std::uint64_t held = held_by(local, others);
    const std::uint64_t word = local.purse->passed[held / 64].load(kRelaxed);
    return local.passed.load(kRelaxed) && (word >> held % 64 & 1U) != 0;
  }

  /// Notes that they hold there in this world.
  void add(const LocalSummary& local, Others others) {
    if (knows(local, others)) return;
    for (const auto& [own, other] : local.mentions()) {
      std::atomic<bool>& passed = payments_[own | others.side(other)];
      if (!passed.load(kRelaxed)) passed = true;
    }
    const std::uint64_t held = held_by(local, others);
    local.purse->passed[held / 64] |= std::uint64_t{1} << held % 64;
    local.passed = true;
  }

  /// A payer that does not mention a payment has not sent, held or logged it,
  /// so its side has only its progress. Have the invariants held on this side
  /// of the payee's, whatever that progress?
  [[nodiscard]] bool knows_with_silent_payer(Side payee) const {
    constexpr unsigned kTruths = sizeof(spec::Progress<Native>) / sizeof(bool);
    for (unsigned each = 0; each < 1U << kTruths; ++each) {
      if (!payments_[payee | each << kStandingBits].load(kRelaxed))
        return false;
    }
    return true;
  }

  /// The checks of one actor's steps. A step's key is a number whose digits are
  /// all that its check reads, which StepReads lists. Each digit has an odd
  /// base, so the key's low bits depend on all of them and can choose its slot.
  /// The last digit is the number of the details. Those of one purse tend to be
  /// consecutive, so their slots share lines of the cache.
  template <class World>
  class Steps {
   public:
    Steps(PassedChecks& passed, const LocalSummary& actor, World others)
        : keys_(passed.steps_.data()),
          others_(others),
          actors_digits_(digits_for(actor.held.other) * kStandings * kNumbers) {
    }

    [[nodiscard]] std::uint64_t key_of(const Transition& plain) const {
      return actors_digits_ + standing(others_, plain.reads) * kNumbers +
             plain.details;
    }
    [[nodiscard]] std::uint64_t key_of(const Transition& any,
                                       const OtherSides& reads) const {
      const std::uint64_t further = standing(others_, reads[1]) * kStandings +
                                    standing(others_, reads[2]);
      return further * kPlainKeys + key_of(any);
    }

    [[nodiscard]] bool knows(std::uint64_t key) const {
      const auto* slot = keys_ + key % kSlots;
      return slot[0].load(kRelaxed) == key ||
             slot[kSlots].load(kRelaxed) == key;
    }

    /// It may push out an older key, whose step is then checked once more.
    void add(std::uint64_t key) const {
      auto* slot = keys_ + key % kSlots;
      const std::uint64_t older = slot[0].exchange(key, kRelaxed);
      if (older != 0) slot[kSlots].store(older, kRelaxed);
    }

   private:
    static constexpr std::uint64_t kNumbers = StepDetails::kNumbers;
    static constexpr std::uint64_t kStandings = kStandingMask + 2;
    static constexpr std::uint64_t kPlainKeys =
        (kBalances + 1) * kStandings * kStandings * kNumbers;
    static_assert(std::tuple_size_v<OtherSides> == 3 &&
                  kPlainKeys <= UINT64_MAX / kStandings / kStandings);

    /// The other party's balance and standing, or 0 if no payment is held.
    [[nodiscard]] std::uint64_t digits_for(OtherSide held) const {
      const bool holds = held.place() != 0;
      return others_.balance(held) % kBalances * holds * kStandings +
             standing(others_, held);
    }

    std::atomic<std::uint64_t>* keys_;
    World others_;
    std::uint64_t actors_digits_;
  };

 private:
  static constexpr auto kRelaxed = std::memory_order_relaxed;
  /// There are two tables of this size. The second has the older keys.
  static constexpr std::size_t kSlots = 1U << 17U;

  static std::uint64_t standing(const auto& others, OtherSide other) {
    return others.side(other) & kStandingMask;
  }

  /// Both sides of the standing of the payment that the purse holds.
  static std::uint64_t held_by(const LocalSummary& local, const auto& others) {
    return local.held.own | standing(others, local.held.other);
  }

  std::array<std::atomic<bool>, 1U << kSideBits> payments_{};
  std::vector<std::atomic<std::uint64_t>> steps_ =
      std::vector<std::atomic<std::uint64_t>>(2 * kSlots);
};

}  // namespace mondex::props
