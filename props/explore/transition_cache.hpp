// Remembers what the real rules answer in each local state, so that a search
// calls them once for each and not once for each world.
#pragma once

#include <map>
#include <memory_resource>
#include <optional>

#include "props/explore/sides.hpp"
#include "props/explore/witnesses.hpp"
#include "spec/protocol.hpp"
#include "world/lockstep/lockstep.hpp"

namespace mondex::props {

/// A step and what is needed to check it. Many local states take the same step
/// with the same consequences, so they share one of these.
struct StepDetails {
  static constexpr int kNumberBits = 24;

  /// Steps of one number are the same to a check, but for what it reads of the
  /// other purses: see StepReads. With 0, the step is always checked in full.
  std::uint32_t number = 0;
  std::optional<OtherSide> held;
  std::span<const OtherSide> payments;

  spec::Step<> step;
  std::vector<Payment<>> touched;
  /// A message that the step sends, if it is filed under another purse.
  const Item* filed_elsewhere = nullptr;
};

/// A step from one local state to another. A refusal has none, unless it
/// changes something or breaks a postcondition.
struct Transition {
  const StepDetails* details = nullptr;
  LocalId target = 0;
  spec::Op op{};
  Marks marks = 0;
  bool accepted = false;
  /// This saves the search from reading `details` for every step.
  bool sends_elsewhere = false;
  /// The search keeps the ledger and the step may enter it, or a property is
  /// about steps.
  bool may_do_harm = false;
};

/// A payment that a purse awaits. Here a payment is identified by the item of
/// its req, so that comparing two is comparing pointers.
struct AwaitedPayment {
  const Item* payment = nullptr;
  Name payer = 0;
  /// What the payment adds to the totals if its payer has debited it.
  const spec::abstract::Totals<spec::Wide>* share = nullptr;
};

/// The deliveries that do something form a list, which is only ever extended at
/// its head, so that threads can read it without the lock.
struct Reaction {
  std::uint32_t item = 0;
  std::span<const Transition> transitions;
  const Reaction* next = nullptr;
};

/// The first deliverable items have one bit each in a set like this.
inline constexpr std::uint32_t kItemBits = 256;
template <class Word>
using ItemBits = std::array<Word, kItemBits / 64>;

/// All that a search reads of one local state. Its lists follow it in memory.
struct LocalSummary {
  static constexpr int kBalanceBits = 12;

  /// The messages filed here, which any purse can be given.
  ItemBits<std::uint64_t> outbox{};
  /// Nearly every delivery is refused. These are known to be.
  mutable ItemBits<std::atomic<std::uint64_t>> refused{};

  Native::Value balance = 0;
  /// The steps that need no message from another purse.
  std::span<const Transition> transitions;
  /// The payments that this purse has debited, and those that it awaits.
  std::span<const Item* const> debited;
  std::span<const AwaitedPayment> awaited;
  mutable std::atomic<const Reaction*> reactions = nullptr;
  /// The rest of the outbox. The rules are asked about these each time.
  std::span<const Item* const> later_items;

  // These are for PassedChecks: see Sides. It has none if `sides` is null.
  const Side* sides = nullptr;
  std::span<const Mention> mentions;
  std::optional<OtherSide> held;
  /// Different balances have different ones.
  std::uint16_t short_balance = 0;
  mutable std::array<std::atomic<std::uint64_t>, (kStandingMask + 1) / 64>
      passed{};
};

class TransitionCache {
 public:
  TransitionCache(const spec::Protocol<>& protocol, const world::Bounds& bounds,
                  world::Checks checks, LocalStates& locals);

  const LocalSummary& summary(Name n, LocalId id) {
    const LocalSummary* known = slot(n, id).load(std::memory_order_acquire);
    return known != nullptr ? *known : summarise(n, id);
  }

  [[gnu::always_inline]] void prefetch(Name n, LocalId id) const {
    const auto* start = reinterpret_cast<const char*>(
        slot(n, id).load(std::memory_order_relaxed));
    if (start == nullptr) return;
    const std::size_t lines = checks_ == world::Checks::accounting ? 5 : 7;
    for (std::size_t line = 0; line < lines; ++line)
      __builtin_prefetch(start + 64 * line);
  }

  /// What the local state does with an item of some outbox, if anything.
  std::span<const Transition> reaction(Name n, LocalId id, std::uint32_t item) {
    const LocalSummary& own = summary(n, id);
    for (const Reaction* known = own.reactions.load(std::memory_order_acquire);
         known != nullptr; known = known->next) {
      if (known->item == item) return known->transitions;
    }
    return find_reaction(n, id, locals_.item(item));
  }

 private:
  using Slot = std::atomic<const LocalSummary*>;

  [[nodiscard]] Slot& slot(Name n, LocalId id) const {
    return summaries_[n - 1][id];
  }

  [[gnu::noinline]] const LocalSummary& summarise(Name n, LocalId id);
  void keep_sides(const Sides& sides, LocalSummary& summary);
  std::vector<Transition> own_transitions(Name n, const LocalState& local);
  [[gnu::noinline]] std::span<const Transition> find_reaction(Name n,
                                                              LocalId id,
                                                              const Item& item);
  [[nodiscard]] std::vector<spec::Step<>> deliveries(const Item& item,
                                                     Name n) const;
  [[nodiscard]] PaymentSet<> asked_after(const LocalState& local,
                                         const spec::Step<>& step,
                                         const spec::Effect<>& effect) const;
  std::optional<Transition> try_step(const LocalState& local,
                                     const spec::Step<>& step);
  const StepDetails* details(StepDetails&& wanted,
                             const std::optional<StepReads>& reads);
  const spec::abstract::Totals<spec::Wide>* shared(
      const spec::abstract::Totals<spec::Wide>& share);
  /// Copies the items to memory that lives as long as the cache.
  template <class T>
  std::span<const T> keep(const std::vector<T>& items);

  spec::Protocol<> protocol_;
  world::Bounds bounds_;
  world::Checks checks_;
  LocalStates& locals_;
  SideFinder sides_;
  std::vector<std::vector<spec::Step<>>> unprotected_;
  std::vector<StableArray<Slot>> summaries_;

  /// It guards the members below, and the writes to a slot or to `reactions`.
  std::mutex mutex_;
  std::pmr::monotonic_buffer_resource arena_;
  std::unordered_map<std::string, StepDetails> details_;
  /// There are few different shares, so they stay in the cache.
  std::map<std::array<spec::Wide, 3>, spec::abstract::Totals<spec::Wide>>
      shares_;
};

}  // namespace mondex::props
