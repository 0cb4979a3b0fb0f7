#include "props/explore/transition_cache.hpp"

#include "spec/machines/concrete.hpp"
#include "spec/refinement/to_abstract_and_atomic.hpp"

namespace mondex::props {
namespace {

/// The payments that the purse holds or has logged, once each.
std::vector<Payment<>> held_or_logged(const LocalState& local) {
  std::vector<Payment<>> payments = local.archive();
  const auto add = [&](const Payment<>& p) {
    if (std::ranges::count(payments, p) == 0) payments.push_back(p);
  };
  std::ranges::for_each(records(local.purse().log), add);
  add(local.purse().payment);
  return payments;
}

template <class Count>
void set_count(Count& count, const auto& list) {
  if (list.size() > std::numeric_limits<Count>::max())
    throw world::Inconclusive(
        "one purse has too many steps or records (try smaller bounds)");
  count = static_cast<Count>(list.size());
}

/// A payer that mentions a payment checks both of its sides. So the payee need
/// look at it only if something could go wrong with a payer that does not. What
/// has passed is never forgotten, so the answer stays good.
std::vector<Mention> still_to_check(const Reads& reads,
                                    const PassedChecks& passed) {
  std::vector<Mention> mentions = reads.as_payer;
  for (const Mention& each : reads.as_payee) {
    if (!passed.knows_with_silent_payer(each.own)) mentions.push_back(each);
  }
  return mentions;
}

}  // namespace

TransitionCache::TransitionCache(const spec::Protocol<>& protocol,
                                 const world::Bounds& bounds,
                                 world::Checks checks, LocalStates& locals,
                                 const PassedChecks& passed)
    : locals_(locals),
      passed_(passed),
      sides_(bounds, checks, locals),
      steps_(protocol, bounds, checks, locals, sides_) {}

/// Makes a `Head` that copies of the lists follow in memory.
template <class Head, class... T>
Head& TransitionCache::new_before(const std::vector<T>&... lists) {
  auto* head = new (arena_.allocate(
      (sizeof(Head) + ... + std::span(lists).size_bytes()))) Head;
  void* end = head + 1;
  ((end = static_cast<void*>(std::uninitialized_copy(lists.begin(), lists.end(),
                                                     static_cast<T*>(end)))),
   ...);
  return *head;
}

// Two threads may work out one summary at once, and the first one is kept.

const PurseSummary& TransitionCache::summary_of(const SharedPurse& purse) {
  auto& slot = purses_[purse.number];
  if (const PurseSummary* known = slot) return *known;
  const std::vector<std::uint32_t> useful = steps_.useful_steps(purse);
  const std::vector<Side> sides = sides_.by_purse(purse);

  const std::scoped_lock lock(mutex_);
  if (const PurseSummary* known = slot) return *known;
  auto& summary = new_before<PurseSummary>(sides);
  summary.useful_steps = arena_.keep(useful);
  return *(slot = &summary);
}

// Only the empty list can be filed under two purses. Its sides are all 0, and
// every purse has equally many.
const ItemsSummary& TransitionCache::summary_of(Name n,
                                                const SharedItems& items) {
  auto& slot = items_[items.number];
  if (const ItemsSummary* known = slot) return *known;
  const std::vector<std::uint8_t> sides = sides_.by_items(n, items);

  const std::scoped_lock lock(mutex_);
  if (const ItemsSummary* known = slot) return *known;
  auto& summary = new_before<ItemsSummary>(sides);
  for (const Item* item : items.all) {
    if (item->number >= kItemBits) has_later_items_ = true;
    if (!item->deliverable() || item->number >= kItemBits) continue;
    const std::size_t word = item->number / 64;
    summary.outbox[word] |= std::uint64_t{1} << item->number % 64;
    if (word >= outbox_words_) outbox_words_ = word + 1;
  }
  return *(slot = &summary);
}

std::uint32_t TransitionCache::number_of(const AwaitedPayment& awaited) {
  const std::tuple key{awaited.payment, awaited.share.in_purses,
                       awaited.share.in_transit, awaited.share.lost};
  const std::scoped_lock lock(mutex_);
  if (numbers_of_awaited_.size() == StableArray<AwaitedPayment>::kMaxSize)
    throw world::Inconclusive(
        "there are too many payments (try smaller bounds)");
  const auto [found, added] =
      numbers_of_awaited_.try_emplace(key, numbers_of_awaited_.size());
  if (added) awaited_[found->second] = awaited;
  return found->second;
}

auto TransitionCache::accounts_of(Name n, const LocalState& local) -> Accounts {
  Accounts accounts;
  const PackedView alone = locals_.alone(n, local);
  for (const Payment<>& p : held_or_logged(local)) {
    const auto number = [&] { return locals_.message(spec::req(p))->number; };
    spec::Standing<> in = spec::standing(spec::AsIntermediate(alone), p);
    if (in.debited()) accounts.debited.push_back(number());
    if (!in.awaited() || !alone.authentic(p.payer)) continue;
    // Only the payer's local state knows whether it has debited the payment.
    // This is the share if it has, and the search adds it only then.
    in.from_logs = true;
    accounts.awaited.push_back(
        number_of({number(), p.payer, spec::share(p, in)}));
  }
  return accounts;
}

const LocalSummary& TransitionCache::summarise(Name n, LocalId id) {
  const LocalState& local = locals_.local(n, id);
  const PurseSummary& purse = summary_of(*local.shared_purse);
  const ItemsSummary& items = summary_of(n, *local.shared_items);
  const std::vector<Transition> transitions =
      steps_.own_steps(n, id, purse.useful_steps);
  const auto [awaits, debits] = accounts_of(n, local);
  const std::optional<Reads> found =
      sides_.reads(n, local, Sides(purse, items));
  const Reads& reads = found.value_or(Reads{});
  const std::vector<Mention> mentions = still_to_check(reads, passed_);

  const std::scoped_lock lock(mutex_);
  if (const LocalSummary* known = find_summary(n, id)) return *known;
  auto& summary =
      new_before<LocalSummary>(transitions, mentions, awaits, debits);
  summary.purse = &purse;
  summary.items = &items;
  summary.balance = local.purse().balance;
  for (const std::uint32_t each : awaits)
    summary.awaited_bits |= bit_for(awaited(each).payment);
  for (const std::uint32_t each : debits) summary.debited_bits |= bit_for(each);
  summary.held = reads.held;
  set_count(summary.transition_count, transitions);
  set_count(summary.mention_count, mentions);
  set_count(summary.awaited_count, awaits);
  set_count(summary.debited_count, debits);
  summary.has_sides = found.has_value();
  summaries_[n - 1][id].store(&summary, std::memory_order_release);
  return summary;
}

std::span<const Transition> TransitionCache::find_reaction(Name n, LocalId id,
                                                           std::uint32_t item) {
  const LocalSummary& own = summary(n, id);
  const std::vector<Transition> transitions =
      steps_.reaction(n, id, locals_.item(item));
  if (!transitions.empty()) {
    const std::scoped_lock lock(mutex_);
    auto& added = new_before<Reaction>(transitions);
    added = {own.reactions, item,
             static_cast<std::uint32_t>(transitions.size())};
    own.reactions = &added;
    return added.transitions();
  }
  if (item < kItemBits)
    own.purse->refused[item / 64] |= std::uint64_t{1} << item % 64;
  return {};
}

}  // namespace mondex::props
