#include "props/explore/transition_cache.hpp"

#include "world/lockstep/step_checks.hpp"
#include "world/machine/concrete.hpp"

namespace mondex::props {
namespace {

using spec::Step;

/// A world in which only one purse has done anything. That is enough to tell
/// this purse's half of any payment's standing.
struct Alone : LocalsView {
  Alone(std::uint32_t count, Name n, const Local& local) : LocalsView{count} {
    static const Local kNothing;
    locals.fill(&kNothing);
    locals[n - 1] = &local;
  }
};

std::vector<Payment<>> archive_of(const Local& local) {
  std::vector<Payment<>> archive;
  for (const Item* item : local.items) {
    if (item->type != Item::Type::record) continue;
    archive.push_back(item->message.payment);
  }
  return archive;
}

/// The payments that the purse holds or has logged, once each.
std::vector<Payment<>> stakes_of(const Local& local) {
  std::vector<Payment<>> stakes = archive_of(local);
  const auto add = [&](const Payment<>& p) {
    if (std::ranges::count(stakes, p) == 0) stakes.push_back(p);
  };
  std::ranges::for_each(records(local.purse.log), add);
  add(local.purse.payment);
  return stakes;
}

bool as_asked(const Purse<>& before, const Step<>& step,
              const spec::Effect<>& effect) {
  bool holds = true;
  spec::does_as_asked(before, step, effect,
                      [&](const char*, bool truth) { holds &= truth; });
  return holds;
}

std::string key_of(const Label& label) {
  const Step<>& step = label.step;
  std::string key(1, static_cast<char>(step.op));
  key += world::bytes_of(std::array<std::uint64_t, 8>{
      step.actor, step.start.other, step.start.value, step.start.seq,
      step.number, step.clear.name, step.clear.code.size,
      reinterpret_cast<std::uintptr_t>(label.stray)});
  key += world::bytes_of(step.payment);
  for (const auto& p : records(step.clear.code)) key += world::bytes_of(p);
  for (const auto& p : label.touched) key += world::bytes_of(p);
  return key;
}

}  // namespace

Moves::Moves(const Rules<>& rules, const world::Bounds& bounds,
             world::Checks checks, Locals& locals)
    : rules_(rules),
      bounds_(bounds),
      checks_(checks),
      locals_(locals),
      entries_(bounds.purses) {
  for (Name n = 1; n <= bounds.purses; ++n) {
    unprotected_.push_back(bounds.unprotected_steps(n));
  }
}

template <class T>
std::span<const T> Moves::keep(const std::vector<T>& items) {
  T* copy = std::pmr::polymorphic_allocator<T>(&arena_).allocate(items.size());
  std::uninitialized_copy(items.begin(), items.end(), copy);
  return {copy, items.size()};
}

void Moves::make_digest(Name n, LocalId id) {
  const Local& local = locals_.local(n, id);
  const std::vector<Move> moves = own_moves(n, local);
  std::vector<const Item*> outbox;
  std::ranges::copy_if(local.items, back_inserter(outbox), &Item::deliverable);
  std::vector<const Item*> debited;
  std::vector<Claim> claims;
  const Alone alone(bounds_.purses, n, local);
  for (const Payment<>& p : stakes_of(local)) {
    spec::Standing<> in = spec::standing(spec::AsIntermediate(alone), p);
    if (in.debited()) debited.push_back(locals_.message(spec::req(p)));
    if (!in.awaited() || !alone.authentic(p.payer)) continue;
    in.from_logs = true;
    const auto share = spec::share(p, in);
    claims.push_back({locals_.message(spec::req(p)), p.payer,
                      share.in_transit + share.lost, share.lost > 0});
  }

  Entry& entry = entries_[n - 1][id];
  const std::scoped_lock lock(mutex_);
  if (entry.ready) return;
  entry.digest = {local.purse.balance, keep(moves), keep(outbox), keep(debited),
                  keep(claims)};
  entry.ready.store(true, std::memory_order_release);
}

std::vector<Move> Moves::own_moves(Name n, const Local& local) {
  std::vector<Move> moves;
  const auto add = [&](const Step<>& step) {
    if (const auto move = try_step(local, step)) moves.push_back(*move);
  };
  std::ranges::for_each(unprotected_[n - 1], add);
  if (!bounds_.issuer) return moves;

  const Alone alone(bounds_.purses, n, local);
  std::vector<Step<>> issuer = bounds_.authorisations(n, archive_of(local));
  for (const Item* item : local.items) {
    if (item->type == Item::Type::message && !item->deliverable()) {
      issuer.push_back(world::delivery(item->message, n));
    }
  }
  for (const Step<>& step : issuer) {
    if (world::check_step(alone, step) == spec::Barrier::none) add(step);
  }
  return moves;
}

std::optional<Move> Moves::find_reaction(Name n, LocalId id, const Item& item) {
  Entry& entry = entries_[n - 1][id];
  for (const Reaction* known = entry.reactions.load(std::memory_order_acquire);
       known != nullptr; known = known->next) {
    if (known->item == &item) return known->move;
  }
  const std::optional<Move> move =
      try_step(locals_.local(n, id), item.type == Item::Type::clear
                                         ? world::delivery(item.clear, n)
                                         : world::delivery(item.message, n));
  if (move) {
    const std::scoped_lock lock(mutex_);
    entry.reactions = keep<Reaction>({{&item, *move, entry.reactions}}).data();
  } else if (item.number < kQuietBits) {
    entry.quiet[item.number / 64] |= std::uint64_t{1} << item.number % 64;
  }
  return move;
}

std::optional<Move> Moves::try_step(const Local& local, const Step<>& step) {
  const spec::Effect<> effect = world::effect_of(rules_, local.purse, step);
  const bool bad = checks_ == world::Checks::all &&
                   spec::is_purse_op(step.op) &&
                   !as_asked(local.purse, step, effect);
  if (!bad && !effect.accepted() &&
      spec::refusal_changes_nothing(local.purse, effect)) {
    return std::nullopt;
  }
  Label wanted{step};
  if (checks_ == world::Checks::all) {
    world::find_touched(local.purse, effect, wanted.touched);
  }
  Local next{effect.purse, local.items};
  if (!spec::is_blank(effect.sent)) {
    const Item* sent = locals_.message(effect.sent);
    if (home(effect.sent, bounds_.purses) == step.actor) {
      next.add(sent);
    } else {
      wanted.stray = sent;
    }
  }
  if (!spec::is_blank(effect.archived))
    next.add(locals_.record(effect.archived));
  if (!spec::is_blank(effect.authorised))
    next.add(locals_.clear(effect.authorised));

  const Label* shared = label(std::move(wanted));
  const Marks marks = balance_witness(local.purse.balance, next.purse.balance) |
                      (bad ? kBadStep : 0);
  return Move{shared,
              locals_.number(step.actor, next),
              step.op,
              marks,
              effect.accepted(),
              shared->stray != nullptr};
}

const Label* Moves::label(Label&& wanted) {
  std::string key = key_of(wanted);
  const std::scoped_lock lock(mutex_);
  return &labels_.try_emplace(std::move(key), std::move(wanted)).first->second;
}

}  // namespace mondex::props
