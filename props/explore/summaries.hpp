// All that a search reads of a local state. TransitionCache fills these in.
//
// A search reads them for every state, and there may be a million, so they are
// small and their lists follow them in memory.
#pragma once

#include <limits>

#include "props/explore/sides.hpp"
#include "spec/machines/abstract.hpp"

namespace mondex::props {

/// A step and what is needed to check it. Many local states take the same step
/// with the same consequences, so they share one of these.
struct StepDetails {
  /// Their numbers are below this, which scatters well as a base of a key.
  static constexpr std::uint32_t kNumbers = 0xE09E37;

  spec::Step<> step;
  std::vector<Payment<>> touched;
  /// A message that the step sends, if it is filed under another purse.
  const Item* filed_elsewhere = nullptr;
  /// What its check reads of other purses. Without this, the step is always
  /// checked in full.
  std::optional<OtherSides> reads;
};

/// A step from one local state to another. A refusal has none, unless it
/// changes something or breaks a postcondition.
struct Transition {
  std::uint32_t details : 24 = 0;  ///< its number
  Marks marks : 8 = 0;
  /// Nearly all steps are plain, and the search need not read their details.
  /// They are accepted, neither of the next two flags is set, and their check
  /// reads no more than `reads` and the payment that the actor held.
  bool is_plain : 1 = false;
  bool sends_elsewhere : 1 = false;
  /// The search keeps the ledger and the step may enter it, or a property is
  /// about steps.
  bool may_do_harm : 1 = false;
  bool accepted : 1 = false;
  LocalId : 4;  // The next is quicker to read if it ends its word.
  /// The "exclusive or" of the numbers of the two local states.
  LocalId change : kLocalIdBits = 0;
  /// The first of the details' `reads`.
  OtherSide reads;
  /// What the search is to remember of this step: see ConcreteModel::expand.
  Hint hint = 0;
  spec::Op op{};
};

/// A hint has the step's actor, from 0, above a digest of the item that it
/// sent. That is 0 if it sent none.
inline constexpr unsigned kDigestBits = 5;
static_assert((world::kMaxBoundedPurses << kDigestBits) - 1 <=
              std::numeric_limits<Hint>::max());
constexpr unsigned digest_of(std::uint32_t item) {
  return item % ((1U << kDigestBits) - 1) + 1;
}

/// A payment that a purse awaits. Here a payment is identified by the number of
/// its req's item.
struct AwaitedPayment {
  std::uint32_t payment = 0;
  Name payer = 0;
  /// What the payment adds to the totals if its payer has debited it.
  spec::abstract::Totals<spec::Wide> share;
};

/// One of 32 bits, for a quick test that two lists of payments share none.
constexpr std::uint32_t bit_for(std::uint32_t payment) {
  return 1U << payment % 32;
}

/// The list that follows another in memory.
template <class T, class Earlier>
std::span<const T> list_after(std::span<Earlier> list, std::size_t count) {
  return {reinterpret_cast<const T*>(list.data() + list.size()), count};
}

/// The deliveries that do something form a list, which is only ever extended at
/// its head, so that threads can read it without the lock.
struct Reaction {
  const Reaction* next = nullptr;
  std::uint32_t item = 0;
  std::uint32_t count = 0;

  [[nodiscard]] std::span<const Transition> transitions() const {
    return list_after<Transition>(std::span(this, 1), count);
  }
};

/// The first deliverable items have one bit each in a set of this size.
inline constexpr std::uint32_t kItemBits = 512;

/// What depends on the purse alone. Its sides follow it.
struct PurseSummary {
  /// The steps that need no message and are not simply refused, by their places
  /// in Bounds::unprotected_steps.
  std::span<const std::uint32_t> useful_steps;
  /// This is for PassedChecks.
  mutable std::array<std::atomic<std::uint64_t>, (kStandingMask + 1) / 64>
      passed{};
  /// Nearly every delivery is refused. These items are known to be.
  mutable std::array<std::atomic<std::uint64_t>, kItemBits / 64> refused{};
};

/// What depends on the items alone. Its sides follow it.
struct ItemsSummary {
  /// The items that any purse can be given.
  std::array<std::uint64_t, kItemBits / 64> outbox{};
};

/// One local state's side of each payment.
struct Sides {
  const Side* by_purse = nullptr;
  const std::uint8_t* by_items = nullptr;

  Sides(const PurseSummary& purse, const ItemsSummary& items)
      : by_purse(reinterpret_cast<const Side*>(&purse + 1)),
        by_items(reinterpret_cast<const std::uint8_t*>(&items + 1)) {}

  std::size_t operator()(std::size_t place) const {
    return std::size_t{by_purse[place]} | by_items[place];
  }
};

struct LocalSummary {
  const PurseSummary* purse = nullptr;
  const ItemsSummary* items = nullptr;
  mutable std::atomic<const Reaction*> reactions = nullptr;
  Native::Value balance = 0;
  /// These have the `bit_for` of each payment in `awaited()` and `debited()`.
  std::uint32_t awaited_bits = 0;
  std::uint32_t debited_bits = 0;

  Mention held;
  std::uint16_t transition_count = 0;
  std::uint8_t mention_count = 0;
  std::uint8_t awaited_count = 0;
  std::uint8_t debited_count = 0;
  mutable std::atomic<bool> passed = false;  ///< This is for PassedChecks.
  /// One without sides is always checked in full: see SideFinder.
  bool has_sides = false;

  [[nodiscard]] Sides sides() const { return {*purse, *items}; }

  /// The steps that need no message from another purse.
  [[nodiscard]] std::span<const Transition> transitions() const {
    return list_after<Transition>(std::span(this, 1), transition_count);
  }
  [[nodiscard]] std::span<const Mention> mentions() const {
    return list_after<Mention>(transitions(), mention_count);
  }
  /// See TransitionCache::awaited.
  [[nodiscard]] std::span<const std::uint32_t> awaited() const {
    return list_after<std::uint32_t>(mentions(), awaited_count);
  }
  [[nodiscard]] std::span<const std::uint32_t> debited() const {
    return list_after<std::uint32_t>(awaited(), debited_count);
  }
};

}  // namespace mondex::props
