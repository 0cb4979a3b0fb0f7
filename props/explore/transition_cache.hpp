// Remembers what the real rules answer in each local state, so that a search
// calls them once for each and not once for each world.
#pragma once

#include <limits>
#include <map>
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
  std::uint8_t payment_count = 0;
  std::array<OtherSide, StepReads::kMaxPayments> payments{};

  spec::Step<> step;
  std::vector<Payment<>> touched;
  /// A message that the step sends, if it is filed under another purse.
  const Item* filed_elsewhere = nullptr;
};

/// A step from one local state to another. A refusal has none, unless it
/// changes something or breaks a postcondition.
struct Transition {
  std::uint32_t details = 0;  ///< See TransitionCache::details.
  LocalId target = 0;
  spec::Op op{};
  Marks marks = 0;
  /// What the search is to remember of this step: see ConcreteModel::expand.
  Hint hint = 0;
  /// This saves the search from reading `details` for every step.
  bool sends_elsewhere : 1 = false;
  bool accepted : 1 = false;
  /// The search keeps the ledger and the step may enter it, or a property is
  /// about steps.
  bool may_do_harm : 1 = false;
};

/// A hint has the step's actor, from 0, above a digest of the item that it
/// sent. That is 0 if it sent none.
inline constexpr unsigned kDigestBits = 5;
static_assert((world::kMaxBoundedPurses << kDigestBits) - 1 <=
              std::numeric_limits<Hint>::max());
constexpr unsigned digest_of(std::uint32_t item) {
  return item % ((1U << kDigestBits) - 1) + 1;
}

/// A payment that a purse awaits. Here a payment is identified by the item of
/// its req, so that comparing two is comparing pointers.
struct AwaitedPayment {
  const Item* payment = nullptr;
  Name payer = 0;
  /// What the payment adds to the totals if its payer has debited it.
  spec::abstract::Totals<spec::Wide> share;
};

/// The deliveries that do something form a list, which is only ever extended at
/// its head, so that threads can read it without the lock.
struct Reaction {
  const Reaction* next = nullptr;
  std::uint32_t item = 0;
  std::uint32_t count = 0;

  /// They follow it in memory.
  [[nodiscard]] std::span<const Transition> transitions() const {
    return {reinterpret_cast<const Transition*>(this + 1), count};
  }
};

/// All that a search reads of one local state. There may be a million, so it is
/// small, and its four lists follow it in memory.
struct LocalSummary {
  static constexpr int kBalanceBits = 12;

  /// The messages filed here, which any purse can be given.
  const std::uint64_t* outbox = nullptr;
  mutable std::atomic<const Reaction*> reactions = nullptr;

  // These are for PassedChecks: see Sides. It has none if they are null.
  const Side* by_purse = nullptr;
  const std::uint8_t* by_items = nullptr;
  mutable std::array<std::atomic<std::uint64_t>, (kStandingMask + 1) / 64>
      passed{};
  OtherSide held;
  /// Different balances have different ones.
  std::uint16_t short_balance = 0;

  std::uint32_t purse = 0;  ///< the number of its SharedPurse
  std::uint16_t transition_count = 0;
  std::uint16_t mention_count = 0;
  std::uint8_t awaited_count = 0;
  std::uint8_t debited_count = 0;
  std::uint8_t outbox_words = 0;
  bool holds : 1 = false;  ///< Otherwise `held` means nothing.
  /// Some of its items have no bit. The rules are asked about those each time.
  bool has_later_items : 1 = false;

  [[nodiscard]] Side side(std::size_t place) const {
    return by_purse[place] ^ by_items[place];
  }

  [[nodiscard]] std::span<const AwaitedPayment* const> awaited() const {
    return after<const AwaitedPayment*>(std::span(this, 1), awaited_count);
  }
  [[nodiscard]] std::span<const Item* const> debited() const {
    return after<const Item*>(awaited(), debited_count);
  }
  /// The steps that need no message from another purse.
  [[nodiscard]] std::span<const Transition> transitions() const {
    return after<Transition>(debited(), transition_count);
  }
  [[nodiscard]] std::span<const Mention> mentions() const {
    return after<Mention>(transitions(), mention_count);
  }

 private:
  template <class T, class Earlier>
  static std::span<const T> after(std::span<Earlier> list, std::size_t count) {
    return {reinterpret_cast<const T*>(list.data() + list.size()), count};
  }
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
    for (std::size_t line = 0; line < 3; ++line)
      __builtin_prefetch(start + 64 * line);
  }

  [[nodiscard]] const StepDetails& details(const Transition& of) const {
    return details_[of.details];
  }

  [[nodiscard]] Native::Value balance(const LocalSummary& own) const {
    return balances_[own.purse].load(std::memory_order_relaxed);
  }

  /// Nearly every delivery is refused. These 64 items' bits say which are known
  /// to be.
  [[nodiscard]] std::atomic<std::uint64_t>& refused(const LocalSummary& own,
                                                    std::size_t word) const {
    return refused_[word][own.purse];
  }

  /// What the local state does with an item of some outbox, if anything.
  std::span<const Transition> reaction(Name n, LocalId id, std::uint32_t item) {
    const LocalSummary& own = summary(n, id);
    for (const Reaction* known = own.reactions.load(std::memory_order_acquire);
         known != nullptr; known = known->next) {
      if (known->item == item) return known->transitions();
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
  template <class Head, class... T>
  Head& new_before(const std::vector<T>&... lists);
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
  std::uint32_t keep(StepDetails&& wanted,
                     const std::optional<StepReads>& reads);
  const AwaitedPayment* shared(const AwaitedPayment& awaited);

  spec::Protocol<> protocol_;
  world::Bounds bounds_;
  world::Checks checks_;
  LocalStates& locals_;
  SideFinder sides_;
  std::vector<std::vector<spec::Step<>>> unprotected_;
  std::vector<StableArray<Slot>> summaries_;
  // These are by the number of a SharedPurse, and small enough to stay cached.
  StableArray<std::atomic<Native::Value>> balances_;
  std::array<StableArray<std::atomic<std::uint64_t>>, kItemBits / 64> refused_;

  /// It guards the members below, and the writes to a slot or to `reactions`.
  std::mutex mutex_;
  Arena arena_;
  SharedLists<Side> sides_by_purse_;
  SharedLists<std::uint8_t> sides_by_items_;
  std::unordered_map<std::string, std::uint32_t> places_of_details_;
  StableArray<StepDetails> details_;
  std::map<std::tuple<const Item*, spec::Wide, spec::Wide, spec::Wide>,
           AwaitedPayment>
      awaited_;
};

}  // namespace mondex::props
