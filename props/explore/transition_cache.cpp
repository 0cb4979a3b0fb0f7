#include "props/explore/transition_cache.hpp"

#include "world/lockstep/step_checks.hpp"
#include "world/machine/concrete.hpp"

namespace mondex::props {
namespace {

using spec::Step;

/// A world in which only one purse has done anything. That is enough to tell
/// this purse's half of any payment's standing.
struct Alone : PackedView {
  Alone(const LocalStates& states, Name n, const LocalState& local)
      : PackedView{&states.filing(), states.purses()} {
    static const LocalState kNothing;
    locals.fill(&kNothing);
    locals[n - 1] = &local;
  }
};

std::vector<Payment<>> archive_of(const LocalState& local) {
  std::vector<Payment<>> archive;
  for (const Item* item : local.items) {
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
  std::ranges::for_each(records(local.purse.log), add);
  add(local.purse.payment);
  return payments;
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
  key += world::bytes_of(std::array<std::uint64_t, 8>{
      step.actor, step.start.other, step.start.value, step.start.seq,
      step.number, step.clear.name, step.clear.code.size,
      reinterpret_cast<std::uintptr_t>(details.filed_elsewhere)});
  key += world::bytes_of(step.payment);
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
      entries_(bounds.purses) {
  for (Name n = 1; n <= bounds.purses; ++n) {
    unprotected_.push_back(bounds.unprotected_steps(protocol.table, n));
  }
}

template <class T>
std::span<const T> TransitionCache::keep(const std::vector<T>& items) {
  T* copy = std::pmr::polymorphic_allocator<T>(&arena_).allocate(items.size());
  std::uninitialized_copy(items.begin(), items.end(), copy);
  return {copy, items.size()};
}

void TransitionCache::summarise(Name n, LocalId id) {
  const LocalState& local = locals_.local(n, id);
  const std::vector<Transition> transitions = own_transitions(n, local);
  std::vector<const Item*> outbox;
  std::ranges::copy_if(local.items, back_inserter(outbox), &Item::deliverable);
  std::vector<const Item*> debited;
  std::vector<AwaitedPayment> awaited;
  const Alone alone(locals_, n, local);
  for (const Payment<>& p : held_or_logged(local)) {
    spec::Standing<> in = spec::standing(spec::AsIntermediate(alone), p);
    if (in.debited()) debited.push_back(locals_.message(spec::req(p)));
    if (!in.awaited() || !alone.authentic(p.payer)) continue;
    // Only the payer's local state knows whether it has debited the payment.
    // This is the share if it has, and the search adds it only then.
    in.from_logs = true;
    awaited.push_back(
        {locals_.message(spec::req(p)), p.payer, spec::share(p, in)});
  }

  // Two threads may have worked this out at once, and the first one is kept.
  Entry& entry = entries_[n - 1][id];
  const std::scoped_lock lock(mutex_);
  if (entry.ready) return;
  entry.summary = {local.purse.balance, keep(transitions), keep(outbox),
                   keep(debited), keep(awaited)};
  entry.ready.store(true, std::memory_order_release);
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

  const Alone alone(locals_, n, local);
  std::vector<Step<>> issuer = bounds_.authorisations(n, archive_of(local));
  for (const Item* item : local.items) {
    if (item->type == Item::Type::message && !item->deliverable()) {
      const auto step = protocol_.table.delivery(item->message, n);
      if (step) issuer.push_back(*step);
    }
  }
  for (const Step<>& step : issuer) {
    if (world::check_step(protocol_.table, alone, step) == spec::Barrier::none)
      add(step);
  }
  return transitions;
}

std::optional<Transition> TransitionCache::find_reaction(Name n, LocalId id,
                                                         const Item& item) {
  Entry& entry = entries_[n - 1][id];
  for (const Reaction* known = entry.reactions.load(std::memory_order_acquire);
       known != nullptr; known = known->next) {
    if (known->item == &item) return known->transition;
  }
  const auto step = item.type == Item::Type::clear
                        ? protocol_.table.delivery(item.clear, n)
                        : protocol_.table.delivery(item.message, n);
  const std::optional<Transition> transition =
      step ? try_step(locals_.local(n, id), *step) : std::nullopt;
  if (transition) {
    const std::scoped_lock lock(mutex_);
    entry.reactions =
        keep<Reaction>({{&item, *transition, entry.reactions}}).data();
  } else if (item.number < kQuietBits) {
    entry.quiet[item.number / 64] |= std::uint64_t{1} << item.number % 64;
  }
  return transition;
}

std::optional<Transition> TransitionCache::try_step(const LocalState& local,
                                                    const Step<>& step) {
  const spec::Effect<> effect = world::effect_of(protocol_, local.purse, step);
  const bool bad = checks_ == world::Checks::all &&
                   !as_asked(protocol_.table, local.purse, step, effect);
  if (!bad && !effect.accepted() &&
      spec::refusal_changes_nothing(local.purse, effect)) {
    return std::nullopt;
  }
  StepDetails wanted{step};
  if (checks_ != world::Checks::accounting) {
    world::find_touched(local.purse, effect, wanted.touched);
  }
  LocalState next{effect.purse, local.items, local.filter};
  if (!spec::is_blank(effect.sent)) {
    const Item* sent = locals_.message(effect.sent);
    if (locals_.filing().place_of(effect.sent) == step.actor) {
      next.add(sent);
    } else {
      wanted.filed_elsewhere = sent;
    }
  }
  if (!spec::is_blank(effect.archived))
    next.add(locals_.record(effect.archived));
  if (!spec::is_blank(effect.authorised))
    next.add(locals_.clear(effect.authorised));

  const StepDetails* shared = details(std::move(wanted));
  const Marks marks = balance_witness(local.purse.balance, next.purse.balance) |
                      (bad ? kBadStep : 0);
  return Transition{shared,
                    locals_.number(step.actor, next),
                    step.op,
                    marks,
                    effect.accepted(),
                    shared->filed_elsewhere != nullptr};
}

const StepDetails* TransitionCache::details(StepDetails&& wanted) {
  std::string key = key_of(wanted);
  const std::scoped_lock lock(mutex_);
  return &details_.try_emplace(std::move(key), std::move(wanted)).first->second;
}

}  // namespace mondex::props
