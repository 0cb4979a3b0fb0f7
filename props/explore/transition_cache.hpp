// Remembers what the real rules answer in each local state, so that a search
// calls them once for each and not once for each world.
#pragma once

#include <map>

#include "props/explore/local_steps.hpp"
#include "props/explore/passed_checks.hpp"

namespace mondex::props {

/// Threads may share it.
class TransitionCache {
 public:
  TransitionCache(const spec::Protocol<>& protocol, const world::Bounds& bounds,
                  world::Checks checks, LocalStates& locals,
                  const PassedChecks& passed);

  const LocalSummary& summary(Name n, LocalId id) {
    const LocalSummary* known = find_summary(n, id);
    return known != nullptr ? *known : summarise(n, id);
  }
  /// Null if nobody has asked for it yet.
  [[nodiscard]] const LocalSummary* find_summary(Name n, LocalId id) const {
    return summaries_[n - 1][id].load(std::memory_order_acquire);
  }

  [[nodiscard]] const StepDetails& details(const Transition& of) const {
    return steps_.details(of);
  }
  [[nodiscard]] const AwaitedPayment& awaited(std::uint32_t number) const {
    return awaited_[number];
  }
  /// No summary so far has a bit in a later word of its outbox.
  [[nodiscard]] std::size_t outbox_words() const {
    return outbox_words_.load(std::memory_order_relaxed);
  }
  /// Has any so far an item with no bit? That a purse refuses such an item is
  /// not remembered.
  [[nodiscard]] bool has_later_items() const {
    return has_later_items_.load(std::memory_order_relaxed);
  }

  /// What the local state does with an item of some outbox, if anything.
  std::span<const Transition> reaction(Name n, LocalId id, std::uint32_t item) {
    const auto& list = summary(n, id).reactions;
    for (const Reaction* known = list.load(std::memory_order_acquire);
         known != nullptr; known = known->next) {
      if (known->item == item) return known->transitions();
    }
    return find_reaction(n, id, item);
  }

 private:
  template <class Summary>
  using Slots = StableArray<std::atomic<const Summary*>>;

  /// The payments that count in a local state's share of the totals.
  struct Accounts {
    std::vector<std::uint32_t> awaited;
    std::vector<std::uint32_t> debited;
  };

  [[gnu::noinline]] const LocalSummary& summarise(Name n, LocalId id);
  [[gnu::noinline]] std::span<const Transition> find_reaction(
      Name n, LocalId id, std::uint32_t item);
  const PurseSummary& summary_of(const SharedPurse& purse);
  const ItemsSummary& summary_of(Name n, const SharedItems& items);
  Accounts accounts_of(Name n, const LocalState& local);
  std::uint32_t number_of(const AwaitedPayment& awaited);
  template <class Head, class... T>
  Head& new_before(const std::vector<T>&... lists);

  LocalStates& locals_;
  const PassedChecks& passed_;
  SideFinder sides_;
  LocalSteps steps_;
  std::array<Slots<LocalSummary>, world::kMaxBoundedPurses> summaries_;
  Slots<PurseSummary> purses_;
  Slots<ItemsSummary> items_;
  std::atomic<std::size_t> outbox_words_ = 0;
  std::atomic<bool> has_later_items_ = false;
  StableArray<AwaitedPayment> awaited_;

  /// It guards the members below, and the writes to those above.
  alignas(64) std::mutex mutex_;
  Arena arena_;
  std::map<std::tuple<std::uint32_t, spec::Wide, spec::Wide, spec::Wide>,
           std::uint32_t>
      numbers_of_awaited_;
};

}  // namespace mondex::props
