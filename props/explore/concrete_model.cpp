#include "props/explore/concrete_model.hpp"

#include <algorithm>

#include "world/errors.hpp"

namespace mondex::props {
namespace {

/// No item has this digest.
constexpr unsigned kNoItem = 1U << kDigestBits;

// GCC would drop a call that only prefetches, as one that has no effect.
template <std::size_t Lines>
[[gnu::always_inline]] inline void prefetch(const void* start) {
#pragma GCC unroll 3
  for (std::size_t i = 0; i < Lines; ++i)
    __builtin_prefetch(static_cast<const char*>(start) + 64 * i);
}

}  // namespace

ConcreteModel::ConcreteModel(const spec::Protocol<>& protocol,
                             const world::Bounds& bounds, world::Checks checks,
                             bool symmetry)
    : protocol_(protocol),
      bounds_(bounds),
      checks_(checks_for(protocol.table, checks)),
      locals_(bounds.purses, protocol.table),
      transitions_(protocol, bounds, checks_, locals_, passed_),
      checker_(protocol_, bounds, checks_, locals_, transitions_, passed_) {
  if (symmetry) symmetry_.emplace(locals_, protocol.table);
}

// All purses begin alike, so this state is its own representative.
State ConcreteModel::initial() {
  State state = 0;
  for (Name n = 1; n <= bounds_.purses; ++n) {
    state = with_local(state, n,
                       {protocol_.table.issued(bounds_.initial_purse(n))});
  }
  return state;
}

/// It fills in those of the `summaries` that are still null.
template <std::size_t Purses>
Summarised<Purses> ConcreteModel::summarise(State state,
                                            const LocalSummary** summaries) {
  const std::span<const LocalSummary*, Purses> all(summaries, bounds_.purses);
  bool has_sides = !checker_.is_in_full();
  const Name purses = all.size();
#pragma GCC unroll 3
  for (Name n = 1; n <= purses; ++n) {
    if (all[n - 1] == nullptr) [[unlikely]]
      all[n - 1] = &transitions_.summary(n, locals_.id(state, n));
    has_sides &= all[n - 1]->has_sides;
  }
  return {state, all, has_sides};
}

/// Checks and counts some steps of n's. It adds their successors too, unless
/// they `commute` with the step that led here.
[[gnu::noinline]] Marks ConcreteModel::take_slowly(
    Summarised<> world, Name n, std::span<const Transition> steps, bool commute,
    Successors& next, Tally& fired) {
  Marks marks = 0;
  for (const Transition& step : steps) {
    const auto [to, seen] = checker_.take(world, n, step);
    marks |= seen;
    if (step.accepted || to != world.state) ++fired[number_of(step.op)];
    if (to != world.state && (!commute || step.sends_elsewhere))
      next.add({representative(to), step.hint});
  }
  return marks;
}

/// The same, but quick for as long as the steps are plain and have passed. Each
/// successor is written, and kept or not with no branch to mispredict.
Marks ConcreteModel::take_all(auto world, Name n,
                              std::span<const Transition> steps, bool commute,
                              Successors& next, Tally& fired) {
  Marks marks = 0;
  auto step = steps.begin();
  const auto take_plain = [&](auto&& has_passed) {
    const State unit = locals_.unit(n);
    const State followed = commute ? 0 : ~State{0};
    Successor* const start = next.room_for(steps.size());
    Successor* end = start;
    for (; step != steps.end() && step->is_plain && has_passed(*step); ++step) {
      const State change = step->change * unit;
      marks |= step->marks;
      ++fired[number_of(step->op)];
      *end = {world.state ^ change, step->hint};
      end += (change & followed) != 0 ? 1 : 0;
    }
    next.end_at(end);
    if (symmetry_) [[unlikely]]
      rename({start, end});
  };
  if (world.has_sides) {
    const PassedChecks::Steps passed(passed_, world.of(n), world.others(n));
    take_plain([&](const Transition& each) {
      return passed.knows(passed.key_of(each));
    });
  } else if (checks_ != world::Checks::all) {
    take_plain([](const Transition&) { return true; });
  }
  if (step != steps.end()) [[unlikely]]
    marks |= take_slowly(world, n, {step, steps.end()}, commute, next, fired);
  return marks;
}

/// Calls `visit(actor, transitions, digest)`. The digest is that of the item
/// which they deliver, or kNoItem.
void ConcreteModel::for_each_group(auto world, auto&& visit) {
  const auto deliver = [&](Name n, std::uint32_t item) {
    visit(n, transitions_.reaction(n, locals_.id(world.state, n), item),
          digest_of(item));
  };
  std::array<std::uint64_t, kItemBits / 64> ether{};
  world.for_each_purse([&](Name, const LocalSummary& sender) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kItemBits / 64; ++i)
      ether[i] |= sender.items->outbox[i];
  });
  const std::size_t words = transitions_.outbox_words();
  const bool has_later_items = transitions_.has_later_items();
  world.for_each_purse([&](Name n, const LocalSummary& own) {
    visit(n, own.transitions(), kNoItem);
    const auto& refused = own.purse->refused;
    for (std::size_t i = 0; i < words; ++i) {
      std::uint64_t items =
          ether[i] & ~refused[i].load(std::memory_order_relaxed);
      for (; items != 0; items &= items - 1) [[unlikely]] {
        const auto bit = static_cast<std::size_t>(std::countr_zero(items));
        deliver(n, static_cast<std::uint32_t>(64 * i + bit));
      }
    }
    if (!has_later_items) [[likely]]
      return;
    for (const std::uint32_t item : later_items(world.state)) deliver(n, item);
  });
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

Marks ConcreteModel::expand(State state, std::vector<State>& next,
                            Tally& fired) {
  Successors found;
  Summaries summaries{};
  const Marks marks = expand_one(state, summaries.data(), 0, found, fired);
  for (const Successor each : found.all()) next.push_back(each.state);
  return marks;
}

void ConcreteModel::expand_leanly(const FewStates& few, Successors& next,
                                  Tally& fired) {
  switch (bounds_.purses) {
    case 2: return expand_few<2>(few, next, fired);
    case 3: return expand_few<3>(few, next, fired);
    default: return expand_few<std::dynamic_extent>(few, next, fired);
  }
}

// The summaries are fetched into the cache first, and then what they point to.
template <std::size_t Purses>
void ConcreteModel::expand_few(const FewStates& few, Successors& next,
                               Tally& fired) {
  constexpr std::size_t kMost =
      std::min<std::size_t>(Purses, world::kMaxBoundedPurses);
  const std::size_t purses = Purses == kMost ? Purses : bounds_.purses;
  std::array<const LocalSummary*, FewStates::kMost * kMost> summaries{};
  const LocalSummary** end = summaries.data();
  for (const State state : few.states) {
#pragma GCC unroll 3
    for (Name n = 1; n <= purses; ++n)
      prefetch<3>(*end++ = transitions_.find_summary(n, locals_.id(state, n)));
  }
  for (const LocalSummary* each : std::span(summaries.data(), end)) {
    if (each == nullptr) continue;
    prefetch<3>(each->purse);
    prefetch<2>(each->items);
  }
  // A renaming or the ledger can change more than the actor's local state.
  const bool is_lean = !symmetry_ && checks_ != world::Checks::safety;
  few.mark_each([&](std::size_t i) {
    return expand_one<Purses>(few.states[i], &summaries[i * purses],
                              is_lean ? few.hints[i] : 0, next, fired);
  });
}

template <std::size_t Purses>
Marks ConcreteModel::expand_one(State state, const LocalSummary** summaries,
                                Hint last, Successors& next, Tally& fired) {
  try {
    return expand(summarise<Purses>(state, summaries), last, next, fired);
  } catch (const world::Inconclusive&) {
    // That its successors cannot be numbered must not hide a bad state.
    if (checks_ == world::Checks::accounting || checker_.check_state(state))
      throw;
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
Marks ConcreteModel::expand(auto world, Hint last, Successors& next,
                            Tally& fired) {
  Marks marks = checker_.marks_of(world);
  if ((marks & kBadState) != 0) return marks;
  const Name last_actor = (last >> kDigestBits) + 1U;
  const unsigned last_sent = last % (1U << kDigestBits);
  for_each_group(world, [&](Name n, auto steps, unsigned needs) {
    const bool commute = (n < last_actor) & (needs != last_sent);
    marks |= take_all(world, n, steps, commute, next, fired);
  });
  return marks;
}

// A step changes one local state, unless it sends another purse's message.
bool ConcreteModel::are_near(State a, State b) const {
  int changed = 0;
  for (Name n = 1; n <= bounds_.purses; ++n)
    changed += locals_.id(a ^ b, n) != 0 ? 1 : 0;
  return symmetry_ || changed == 1;
}

bool ConcreteModel::is_bad(State state) {
  Summaries summaries{};
  const Summarised<> world = summarise(state, summaries.data());
  return (checker_.marks_of(world) & kBadState) != 0;
}

std::vector<Edge> ConcreteModel::steps_from(State state) {
  std::vector<Edge> steps;
  Summaries summaries{};
  const Summarised<> world = summarise(state, summaries.data());
  for_each_group(world, [&](Name n, auto group, unsigned) {
    for (const Transition& each : group) {
      const auto [to, marks] = checker_.take(world, n, each);
      steps.push_back({&transitions_.details(each).step, to, marks});
    }
  });
  return steps;
}

[[gnu::noinline]] void ConcreteModel::rename(std::span<Successor> successors) {
  for (Successor& each : successors) each.state = representative(each.state);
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
    for (const auto& [step, to, marks] : steps_from(state)) {
      if (!wanted(to, marks)) continue;
      steps.push_back(*step);
      state = to;
      return;
    }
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
