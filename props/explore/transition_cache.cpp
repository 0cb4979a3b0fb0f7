#include "props/explore/transition_cache.hpp"

#include "spec/machines/concrete.hpp"
#include "world/lockstep/step_checks.hpp"

namespace mondex::props {
namespace {

using spec::Step;

std::vector<Payment<>> archive_of(const LocalState& local) {
  std::vector<Payment<>> archive;
  for (const Item* item : local.items()) {
    if (item->type != Item::Type::record) continue;
    archive.push_back(item->message.payment);
  }
  return archive;
}

/// The payments that the purse holds or has logged, once each.
std::vector<Payment<>> held_or_logged(const LocalState& local) {
  std::vector<Payment<>> payments = archive_of(local);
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

Hint hint_for(Name actor, const Item* sent) {
  return static_cast<Hint>((actor - 1) << kDigestBits |
                           (sent == nullptr ? 0 : digest_of(sent->number)));
}

bool as_asked(const spec::Table& table, const Purse<>& before,
              const Step<>& step, const spec::Effect<>& effect) {
  if (!spec::has_postconditions(table[step.op])) {
    return spec::refusal_changes_nothing(before, effect);
  }
  bool holds = true;
  spec::does_as_asked(before, step, effect,
                      [&](const char*, bool truth) { holds &= truth; });
  return holds;
}

/// Equal details get equal keys, and no others do.
std::string key_of(const StepDetails& details) {
  const Step<>& step = details.step;
  std::string key(1, static_cast<char>(step.op));
  key += world::bytes_of(std::array<std::uint64_t, 9>{
      step.actor, step.start.other, step.start.value, step.start.seq,
      step.number, step.clear.name, step.clear.code.size,
      details.touched.size(),
      reinterpret_cast<std::uintptr_t>(details.filed_elsewhere)});
  key += world::bytes_of(step.payment);
  for (const std::uint64_t word : step.arguments) key += world::bytes_of(word);
  for (const auto& p : records(step.clear.code)) key += world::bytes_of(p);
  for (const auto& p : details.touched) key += world::bytes_of(p);
  return key;
}

}  // namespace

TransitionCache::TransitionCache(const spec::Protocol<>& protocol,
                                 const world::Bounds& bounds,
                                 world::Checks checks, LocalStates& locals)
    : protocol_(protocol),
      bounds_(bounds),
      checks_(checks),
      locals_(locals),
      sides_(bounds, locals),
      summaries_(bounds.purses) {
  for (Name n = 1; n <= bounds.purses; ++n) {
    unprotected_.push_back(bounds.unprotected_steps(protocol.table, n));
  }
}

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

const AwaitedPayment* TransitionCache::shared(const AwaitedPayment& awaited) {
  const std::tuple key{awaited.payment, awaited.share.in_purses,
                       awaited.share.in_transit, awaited.share.lost};
  const std::scoped_lock lock(mutex_);
  return &awaited_.try_emplace(key, awaited).first->second;
}

const LocalSummary& TransitionCache::summarise(Name n, LocalId id) {
  const LocalState& local = locals_.local(n, id);
  const std::vector<Transition> transitions = own_transitions(n, local);
  std::vector<const Item*> debited;
  std::vector<const AwaitedPayment*> awaited;
  const PackedView alone = locals_.alone(n, local);
  for (const Payment<>& p : held_or_logged(local)) {
    spec::Standing<> in = spec::standing(spec::AsIntermediate(alone), p);
    if (in.debited()) debited.push_back(locals_.message(spec::req(p)));
    if (!in.awaited() || !alone.authentic(p.payer)) continue;
    // Only the payer's local state knows whether it has debited the payment.
    // This is the share if it has, and the search adds it only then.
    in.from_logs = true;
    awaited.push_back(
        shared({locals_.message(spec::req(p)), p.payer, spec::share(p, in)}));
  }

  const std::optional<Sides> sides =
      checks_ != world::Checks::all ? std::nullopt : sides_.sides(n, local);

  // Two threads may have worked this out at once, and the first one is kept.
  const std::scoped_lock lock(mutex_);
  if (const LocalSummary* known = slot(n, id)) return *known;
  const std::vector<Mention> no_mentions;
  const std::vector<Mention>& mentions = sides ? sides->mentions : no_mentions;
  auto& summary =
      new_before<LocalSummary>(awaited, debited, transitions, mentions);
  set_count(summary.transition_count, transitions);
  set_count(summary.awaited_count, awaited);
  set_count(summary.debited_count, debited);
  set_count(summary.mention_count, mentions);
  summary.purse = local.shared_purse->number;
  balances_[summary.purse] = local.purse().balance;
  summary.outbox = local.shared_items->outbox.data();
  summary.outbox_words =
      static_cast<std::uint8_t>(local.shared_items->outbox.size());
  summary.has_later_items = std::ranges::any_of(
      local.items(),
      [](const Item* item) { return item->number >= kItemBits; });
  if (sides) keep_sides(*sides, summary);
  slot(n, id).store(&summary, std::memory_order_release);
  return summary;
}

void TransitionCache::keep_sides(const Sides& sides, LocalSummary& summary) {
  constexpr Native::Value kRange = 1U << LocalSummary::kBalanceBits;
  const Native::Value near = balance(summary) - bounds_.balance + kRange / 2;
  if (near >= kRange) return;
  summary.short_balance = static_cast<std::uint16_t>(near);
  summary.by_purse = sides_by_purse_.keep(sides.by_purse, arena_);
  summary.by_items = sides_by_items_.keep(sides.by_items, arena_);
  summary.holds = sides.held.has_value();
  summary.held = sides.held.value_or(OtherSide{});
}

std::vector<Transition> TransitionCache::own_transitions(
    Name n, const LocalState& local) {
  std::vector<Transition> transitions;
  const auto add = [&](const Step<>& step) {
    if (const auto transition = try_step(local, step))
      transitions.push_back(*transition);
  };
  std::ranges::for_each(unprotected_[n - 1], add);
  if (!bounds_.issuer) return transitions;

  const PackedView alone = locals_.alone(n, local);
  std::vector<Step<>> issuer = bounds_.authorisations(n, archive_of(local));
  for (const Item* item : local.items()) {
    if (item->type == Item::Type::message && !item->deliverable()) {
      std::ranges::copy(deliveries(*item, n), back_inserter(issuer));
    }
  }
  for (const Step<>& step : issuer) {
    if (spec::check_step(protocol_.table, alone, step) == spec::Barrier::none)
      add(step);
  }
  return transitions;
}

std::vector<Step<>> TransitionCache::deliveries(const Item& item,
                                                Name n) const {
  const spec::Table& table = protocol_.table;
  std::vector<Step<>> steps;
  if (item.type == Item::Type::clear) {
    if (const auto step = table.delivery(item.clear, n)) steps.push_back(*step);
  }
  for (const Step<>& step : table.deliveries(item.message, n)) {
    if (step.actor != n ||
        (table[step.op].by == spec::Performer::issuer && !bounds_.issuer))
      continue;
    std::ranges::copy(bounds_.with_arguments(table, step),
                      back_inserter(steps));
  }
  return steps;
}

std::span<const Transition> TransitionCache::find_reaction(Name n, LocalId id,
                                                           const Item& item) {
  const LocalSummary& own = summary(n, id);
  std::vector<Transition> transitions;
  for (const Step<>& step : deliveries(item, n)) {
    if (const auto transition = try_step(locals_.local(n, id), step))
      transitions.push_back(*transition);
  }
  if (!transitions.empty()) {
    const std::scoped_lock lock(mutex_);
    auto& added = new_before<Reaction>(transitions);
    added = {own.reactions, item.number,
             static_cast<std::uint32_t>(transitions.size())};
    own.reactions = &added;
    return added.transitions();
  }
  if (item.number < kItemBits)
    refused(own, item.number / 64) |= std::uint64_t{1} << item.number % 64;
  return {};
}

// A purse with no fields of its own cannot know of a request that is in neither
// its payment nor its log. Forgetting those keeps equal worlds equal.
PaymentSet<> TransitionCache::asked_after(const LocalState& local,
                                          const Step<>& step,
                                          const spec::Effect<>& effect) const {
  PaymentSet<> asked = local.asked();
  for (const auto& [made, request] : spec::requests_in(
           protocol_.table, local.purse(), step, effect.accepted())) {
    if (made) asked.add(request);
  }
  if (!protocol_.table.own_fields().empty()) return asked;
  PaymentSet<> known;
  const auto keep_if_asked = [&](const Payment<>& p) {
    if (asked.contains(spec::request_for(p))) known.add(spec::request_for(p));
  };
  keep_if_asked(effect.purse.payment);
  std::ranges::for_each(records(effect.purse.log), keep_if_asked);
  return known;
}

std::optional<Transition> TransitionCache::try_step(const LocalState& local,
                                                    const Step<>& step) {
  const spec::Effect<> effect = spec::effect_of(protocol_, local.purse(), step);
  const bool bad = checks_ == world::Checks::all &&
                   !as_asked(protocol_.table, local.purse(), step, effect);
  const bool has_property = checks_ != world::Checks::accounting &&
                            !protocol_.properties.of_steps.empty();
  if (!bad && !has_property && !effect.accepted() &&
      spec::identical(local.purse(), effect.purse) &&
      spec::refusal_changes_nothing(local.purse(), effect)) {
    return std::nullopt;
  }
  StepDetails wanted{.step = step};
  if (checks_ == world::Checks::all) {
    world::find_touched(local.purse(), effect, wanted.touched);
  }
  LocalDraft next{effect.purse, {local.items().begin(), local.items().end()}};
  const Item* sent = nullptr;
  const bool safety = checks_ == world::Checks::safety;
  if (safety) next.asked = asked_after(local, step, effect);
  if (!spec::is_blank(effect.sent)) {
    sent = locals_.message(effect.sent);
    if (locals_.filing().place_of(effect.sent) == step.actor) {
      next.add(sent);
    } else {
      wanted.filed_elsewhere = sent;
    }
  }
  if (!spec::is_blank(effect.archived))
    next.add(locals_.record(effect.archived));
  if (!spec::is_blank(effect.authorised))
    next.add(sent = locals_.clear(effect.authorised));
  const LocalId target = locals_.number(step.actor, next);

  std::optional<StepReads> reads;
  if (checks_ == world::Checks::all && wanted.filed_elsewhere == nullptr)
    reads = sides_.reads(step, local, locals_.local(step.actor, target),
                         wanted.touched);
  const bool sends_elsewhere = wanted.filed_elsewhere != nullptr;
  const Marks marks =
      balance_witness(local.purse().balance, next.purse.balance) |
      (bad ? kBadStep : 0);
  const bool moves_money =
      protocol_.table[step.op].by == spec::Performer::issuer ||
      local.purse().balance != next.purse.balance;
  return Transition{keep(std::move(wanted), reads),
                    target,
                    step.op,
                    marks,
                    sends_elsewhere ? Hint{} : hint_for(step.actor, sent),
                    sends_elsewhere,
                    effect.accepted(),
                    has_property || (safety && moves_money)};
}

std::uint32_t TransitionCache::keep(StepDetails&& wanted,
                                    const std::optional<StepReads>& reads) {
  std::string key = key_of(wanted) + (reads ? reads->own : "");
  const std::scoped_lock lock(mutex_);
  const auto place = static_cast<std::uint32_t>(places_of_details_.size());
  if (place + 1 == 1U << StepDetails::kNumberBits)
    throw world::Inconclusive("there are too many steps (try smaller bounds)");
  const auto [found, added] =
      places_of_details_.try_emplace(std::move(key), place);
  if (!added) return found->second;
  StepDetails& kept = details_[place] = std::move(wanted);
  if (reads) {
    kept.number = place + 1;
    kept.held = reads->held;
    kept.payment_count = static_cast<std::uint8_t>(reads->payments.size());
    std::ranges::copy(reads->payments, kept.payments.begin());
  }
  return place;
}

}  // namespace mondex::props
