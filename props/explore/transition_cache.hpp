// Remembers what the real rules answer in each local state, so that a search
// calls them once for each and not once for each world.
#pragma once

#include <memory_resource>
#include <optional>

#include "props/explore/local_states.hpp"
#include "props/explore/witnesses.hpp"
#include "purse/rules.hpp"
#include "world/lockstep/lockstep.hpp"

namespace mondex::props {

/// A step, and what checking it needs. Many local states share one.
struct StepDetails {
  spec::Step<> step;
  std::vector<Payment<>> touched;
  const Item* filed_elsewhere =
      nullptr;  ///< sent, but filed under another purse
};

/// A step that is accepted, or that is at fault although it is refused.
struct Transition {
  const StepDetails* details = nullptr;
  LocalId target = 0;
  spec::Op op{};
  Marks marks = 0;
  bool accepted = false;
  bool sends_elsewhere = false;
};

/// A payment that a purse awaits, and what it adds to the totals once its payer
/// has debited it.
struct AwaitedPayment {
  const Item* payment = nullptr;  ///< as its req
  Name payer = 0;
  spec::Wide missing = 0;  ///< in transit or lost
  bool lost = false;
};

/// All that a search reads of one local state.
struct LocalSummary {
  Native::Value balance = 0;
  std::span<const Transition>
      transitions;  ///< those that need no other purse's message
  std::span<const Item* const> outbox;   ///< what others can be given
  std::span<const Item* const> debited;  ///< payments, as their reqs
  std::span<const AwaitedPayment> awaited;
};

class TransitionCache {
 public:
  TransitionCache(const Rules<>& rules, const world::Bounds& bounds,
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
  template <class T>
  std::span<const T> keep(const std::vector<T>& items);

  const Rules<>& rules_;
  world::Bounds bounds_;
  world::Checks checks_;
  LocalStates& locals_;
  std::vector<std::vector<spec::Step<>>> unprotected_;
  std::vector<StableArray<Entry>> entries_;

  std::mutex mutex_;  ///< for writing to entries, and for what follows
  std::pmr::monotonic_buffer_resource arena_;
  std::unordered_map<std::string, StepDetails> details_;
};

}  // namespace mondex::props
