#include "props/explore/concrete_model.hpp"

#include <algorithm>

#include "props/explore/concrete_checks.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/safety.hpp"
#include "world/errors.hpp"

namespace mondex::props {

/// No item has this digest.
constexpr unsigned kNoItem = 1U << kDigestBits;

ConcreteModel::ConcreteModel(const spec::Protocol<>& protocol,
                             const world::Bounds& bounds, world::Checks checks,
                             bool symmetry)
    : protocol_(protocol),
      bounds_(bounds),
      checks_(checks_for(protocol.table, checks)),
      locals_(bounds.purses, protocol.table),
      transitions_(protocol, bounds, checks_, locals_),
      harm_(protocol_, bounds, checks_, locals_) {
  if (symmetry) symmetry_.emplace(locals_, protocol.table);
}

// All purses begin alike, so this state is its own representative.
State ConcreteModel::initial() {
  State state = 0;
  for (Name n = 1; n <= bounds_.purses; ++n) {
    state = locals_.with(
        state, n,
        locals_.number(n, {protocol_.table.issued(bounds_.initial_purse(n))}));
  }
  return state;
}

ConcreteModel::Unpacked ConcreteModel::unpack(State state) {
  Unpacked world{state, bounds_.purses, !in_full_};
  for (Name n = 1; n <= bounds_.purses; ++n) {
    world.of[n - 1] = &transitions_.summary(n, locals_.id(state, n));
    world.has_sides &= world.of[n - 1]->by_purse != nullptr;
  }
  return world;
}

/// A payment counts if its payee awaits it and its payer has debited it.
spec::abstract::Totals<spec::Wide> ConcreteModel::totals_of(
    const Unpacked& world) const {
  spec::abstract::Totals<spec::Wide> totals;
  for (const LocalSummary* summary : world.all()) {
    totals.in_purses += transitions_.balance(*summary);
    for (const AwaitedPayment* each : summary->awaited()) {
      const auto debited = world.of[each->payer - 1]->debited();
      if (std::ranges::count(debited, each->payment) != 0) {
        totals = totals + each->share;
      }
    }
  }
  return totals;
}

/// Checks that the totals are correct from the initial state to this one.
Marks ConcreteModel::account(const Unpacked& world) const {
  const spec::abstract::Totals<spec::Wide> totals = totals_of(world);
  Marks marks = totals.lost > 0 ? kLoses : 0;
  if (checks_ == world::Checks::safety) return marks;
  spec::abstract::correct({issued()}, totals,
                          [&](const char* /*name*/, bool truth) {
                            if (!truth) marks |= kBadState;
                          });
  return marks;
}

[[gnu::noinline]] bool ConcreteModel::check_state(State state) {
  const PackedView world = view(state);
  return (checks_ == world::Checks::all
              ? invariants_hold(world)
              : checks_ != world::Checks::safety || !harm_.shows_harm(state)) &&
         (protocol_.properties.empty() || properties_hold(protocol_, world));
}

// A variant's own property may read anything, so it has no short cut.
bool ConcreteModel::state_is_sound(const Unpacked& world) {
  if (!world.has_sides || !protocol_.properties.empty())
    return check_state(world.state);
  if (passed_.knows(world.all())) return true;
  if (!check_state(world.state)) return false;
  passed_.add(world.all());
  return true;
}

[[gnu::noinline]] bool ConcreteModel::check_step(
    State from, State to, const StepDetails& details) const {
  const spec::Step<>& step = details.step;
  return step_refines(view(from), view(to), step, protocol_.table[step.op],
                      details.touched);
}

bool ConcreteModel::step_is_sound(const Unpacked& from, State to,
                                  const Transition& transition) {
  // A refusal that changes anything has already broken a postcondition.
  if (!transition.accepted) return true;
  const StepDetails& details = transitions_.details(transition);
  if (!from.has_sides || details.number == 0)
    return check_step(from.state, to, details);
  const std::uint64_t key = PassedChecks::key_of(from.all(), details);
  if (passed_.knows_step(key)) return true;
  if (!check_step(from.state, to, details)) return false;
  passed_.add_step(key);
  return true;
}

/// Calls `take(actor, transition, digest)`. The digest is that of the item
/// which is delivered, or kNoItem.
void ConcreteModel::for_each_transition(const Unpacked& world, auto&& take) {
  std::array<std::uint64_t, kItemBits / 64> ether{};
  std::uint32_t words = 0;
  bool has_later_items = false;
  for (const LocalSummary* sender : world.all()) {
    for (std::size_t i = 0; i < sender->outbox_words; ++i)
      ether[i] |= sender->outbox[i];
    words = std::max<std::uint32_t>(words, sender->outbox_words);
    has_later_items |= sender->has_later_items;
  }
  for (Name n = 1; n <= bounds_.purses; ++n) {
    const LocalSummary& own = *world.of[n - 1];
    const auto deliver = [&](std::uint32_t item) {
      const LocalId id = locals_.id(world.state, n);
      for (const Transition& each : transitions_.reaction(n, id, item))
        take(n, each, digest_of(item));
    };
    for (const Transition& each : own.transitions()) take(n, each, kNoItem);
    for (std::uint32_t i = 0; i < words; ++i) {
      std::uint64_t items = ether[i] & ~transitions_.refused(own, i).load(
                                           std::memory_order_relaxed);
      for (; items != 0; items &= items - 1)
        deliver(64 * i + static_cast<std::uint32_t>(std::countr_zero(items)));
    }
    if (has_later_items) [[unlikely]]
      std::ranges::for_each(later_items(world.state), deliver);
  }
}

[[gnu::noinline]] std::vector<std::uint32_t> ConcreteModel::later_items(
    State state) const {
  std::vector<std::uint32_t> numbers;
  for (Name n = 1; n <= bounds_.purses; ++n) {
    for (const Item* item : locals_.local(n, locals_.id(state, n)).items()) {
      if (item->number >= kItemBits) numbers.push_back(item->number);
    }
  }
  return numbers;
}

/// Calls `visit(transition, successor, marks, commutes)`. A step commutes if it
/// is of a purse with a lower name than the hint's, and does not need what that
/// one sent.
void ConcreteModel::for_each_step(const Unpacked& world, Hint last,
                                  auto&& visit) {
  const Name last_actor = (last >> kDigestBits) + 1U;
  const unsigned last_sent = last % (1U << kDigestBits);
  for_each_transition(world, [&](Name n, const Transition& transition,
                                 unsigned needs) {
    State next = locals_.with(world.state, n, transition.target);
    bool commutes = n < last_actor && needs != last_sent;
    if (transition.sends_elsewhere) [[unlikely]] {
      next = locals_.with_item(
          next, *transitions_.details(transition).filed_elsewhere);
      commutes = false;
    }
    const bool bad =
        (checks_ == world::Checks::all &&
         !step_is_sound(world, next, transition)) ||
        (transition.may_do_harm &&
         harm_.does_harm(world.state, next, transitions_.details(transition)));
    visit(transition, next,
          static_cast<Marks>(transition.marks | (bad ? kBadStep : 0)),
          commutes);
  });
}

Marks ConcreteModel::expand(State state, std::vector<State>& next,
                            Tally& fired) {
  Successors all{std::move(next)};
  all.hints.resize(all.states.size());
  const Marks marks = expand_leanly(state, 0, all, fired);
  next = std::move(all.states);
  return marks;
}

[[gnu::flatten]] Marks ConcreteModel::expand_leanly(State state, Hint last,
                                                    Successors& next,
                                                    Tally& fired) {
  // A renaming or the ledger can change more than the actor's local state.
  if (symmetry_ || checks_ == world::Checks::safety) last = 0;
  try {
    return expand(unpack(state), last, next, fired);
  } catch (const world::Inconclusive&) {
    // That its successors cannot be numbered must not hide a bad state.
    if (checks_ == world::Checks::accounting || check_state(state)) throw;
    return kBadState;
  }
}

// Every step is checked, but one that commutes with the last is not followed
// (Bošnački, Elkind, Genest and Peled). Steps of two purses commute because
// each changes only its actor's local state, and the ether only grows. A step
// that files a message under another purse is taken to commute with nothing.
//
// No state is lost or found later. Take, of the steps that end a shortest run
// to it, one whose actor has the highest name. If that were skipped, it and the
// step before it, in the other order, would end such a run with a higher name.
Marks ConcreteModel::expand(const Unpacked& world, Hint last, Successors& next,
                            Tally& fired) {
  if (checks_ != world::Checks::accounting && !state_is_sound(world)) {
    return kBadState;
  }
  Marks marks = account(world);
  if ((marks & kBadState) != 0) return marks;
  for_each_step(
      world, last,
      [&](const Transition& transition, State to, Marks seen, bool commutes) {
        marks |= seen;
        if (transition.accepted || to != world.state)
          ++fired[number_of(transition.op)];
        if (commutes || to == world.state) return;
        next.states.push_back(representative(to));
        next.hints.push_back(transition.hint);
      });
  return marks;
}

void ConcreteModel::prepare(State state) {
  for (Name n = 1; n <= bounds_.purses; ++n)
    transitions_.prefetch(n, locals_.id(state, n));
}

// A step changes one local state, unless it sends another purse's message.
bool ConcreteModel::are_near(State a, State b) const {
  int changed = 0;
  for (Name n = 1; n <= bounds_.purses; ++n)
    changed += locals_.id(a ^ b, n) != 0 ? 1 : 0;
  return symmetry_ || changed == 1;
}

bool ConcreteModel::is_bad(State state) {
  const Unpacked world = unpack(state);
  return !state_is_sound(world) || (account(world) & kBadState) != 0;
}

std::vector<Edge> ConcreteModel::steps_from(State state) {
  std::vector<Edge> steps;
  for_each_step(
      unpack(state), 0,
      [&](const Transition& transition, State to, Marks marks, bool) {
        steps.push_back({&transitions_.details(transition).step, to, marks});
      });
  return steps;
}

State ConcreteModel::representative(State state) {
  return symmetry_ ? symmetry_->representative(state) : state;
}

// A path holds representatives, so this follows it through the real states.
std::vector<spec::Step<>> ConcreteModel::steps_along(
    std::span<const State> path, Marks last) {
  std::vector<spec::Step<>> steps;
  State state = path.front();
  const auto advance = [&](auto&& wanted) {
    const std::size_t before = steps.size();
    for_each_step(
        unpack(state), 0,
        [&](const Transition& transition, State to, Marks marks, bool) {
          if (steps.size() > before || !wanted(to, marks)) return;
          steps.push_back(transitions_.details(transition).step);
          state = to;
        });
    if (steps.size() > before) return;
    throw world::BadInput("--symmetry needs rules that treat all names alike");
  };
  for (const State goal : path.subspan(1)) {
    advance([&](State to, Marks) { return representative(to) == goal; });
  }
  if (last != 0)
    advance([&](State, Marks marks) { return (marks & last) != 0; });
  return steps;
}

}  // namespace mondex::props
