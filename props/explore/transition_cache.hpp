// Remembers what the real rules answer in each local state, so that a search
// calls them once for each and not once for each world.
#pragma once

#include <memory_resource>
#include <optional>

#include "props/explore/local_states.hpp"
#include "props/explore/witnesses.hpp"
#include "spec/protocol.hpp"
#include "world/lockstep/lockstep.hpp"

namespace mondex::props {

/// A step and what is needed to check it. Many local states take the same step
/// with the same consequences, so they share one of these.
struct StepDetails {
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
};

/// A payment that a purse awaits. Here a payment is identified by the item of
/// its req, so that comparing two is comparing pointers.
struct AwaitedPayment {
  const Item* payment = nullptr;
  Name payer = 0;
  /// What the payment adds to the totals if its payer has debited it.
  spec::abstract::Totals<spec::Wide> share;
};

/// All that a search reads of one local state.
struct LocalSummary {
  Native::Value balance = 0;
  /// The steps that need no message from another purse.
  std::span<const Transition> transitions;
  /// The messages filed here, which any purse can be given.
  std::span<const Item* const> outbox;
  /// The payments that this purse has debited, and those that it awaits.
  std::span<const Item* const> debited;
  std::span<const AwaitedPayment> awaited;
};

class TransitionCache {
 public:
  TransitionCache(const spec::Protocol<>& protocol, const world::Bounds& bounds,
                  world::Checks checks, LocalStates& locals);

  const LocalSummary& summary(Name n, LocalId id) {
    Entry& entry = entries_[n - 1][id];
    if (!entry.ready.load(std::memory_order_acquire)) summarise(n, id);
    return entry.summary;
  }

  /// What the local state does with an item of some outbox, if anything.
  std::optional<Transition> reaction(Name n, LocalId id, const Item& item) {
    const Entry& entry = entries_[n - 1][id];
    if (item.number < kQuietBits &&
        (entry.quiet[item.number / 64].load(std::memory_order_relaxed) >>
             item.number % 64 &
         1U) != 0) {
      return std::nullopt;
    }
    return find_reaction(n, id, item);
  }

 private:
  /// Nearly every delivery is refused. For this many items one bit remembers
  /// so; the rules are simply asked again about any others.
  static constexpr std::uint32_t kQuietBits = 256;

  /// The deliveries that do something form a list, which is only ever extended
  /// at its head, so that threads can read it without the lock.
  struct Reaction {
    const Item* item = nullptr;
    Transition transition;
    const Reaction* next = nullptr;
  };

  struct alignas(64) Entry {
    std::atomic<bool> ready;
    LocalSummary summary;
    std::atomic<const Reaction*> reactions;
    std::array<std::atomic<std::uint64_t>, kQuietBits / 64> quiet;
  };

  void summarise(Name n, LocalId id);
  std::vector<Transition> own_transitions(Name n, const LocalState& local);
  std::optional<Transition> find_reaction(Name n, LocalId id, const Item& item);
  std::optional<Transition> try_step(const LocalState& local,
                                     const spec::Step<>& step);
  const StepDetails* details(StepDetails&& wanted);
  /// Copies the items to memory that lives as long as the cache.
  template <class T>
  std::span<const T> keep(const std::vector<T>& items);

  spec::Protocol<> protocol_;
  world::Bounds bounds_;
  world::Checks checks_;
  LocalStates& locals_;
  std::vector<std::vector<spec::Step<>>> unprotected_;
  std::vector<StableArray<Entry>> entries_;

  /// It guards the members below, and every write to an entry but to `quiet`.
  std::mutex mutex_;
  std::pmr::monotonic_buffer_resource arena_;
  std::unordered_map<std::string, StepDetails> details_;
};

}  // namespace mondex::props
