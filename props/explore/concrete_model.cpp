#include "props/explore/concrete_model.hpp"

#include <algorithm>

#include "props/explore/concrete_checks.hpp"
#include "world/errors.hpp"

namespace mondex::props {

ConcreteModel::ConcreteModel(const spec::Protocol<>& protocol,
                             const world::Bounds& bounds, world::Checks checks,
                             bool symmetry)
    : protocol_(protocol),
      bounds_(bounds),
      checks_(checks_for(protocol.table, checks)),
      locals_(bounds.purses, protocol.table),
      transitions_(protocol, bounds, checks_, locals_) {
  if (symmetry) symmetry_.emplace(locals_);
}

// All purses begin alike, so this state is its own representative.
State ConcreteModel::initial() {
  State state = 0;
  for (Name n = 1; n <= bounds_.purses; ++n) {
    state =
        locals_.with(state, n, locals_.number(n, {bounds_.initial_purse(n)}));
  }
  return state;
}

ConcreteModel::Summaries ConcreteModel::summaries(State state) {
  Summaries of{};
  for (Name n = 1; n <= bounds_.purses; ++n) {
    of[n - 1] = &transitions_.summary(n, locals_.id(state, n));
  }
  return of;
}

/// A payment counts if its payee awaits it and its payer has debited it.
spec::abstract::Totals<spec::Wide> ConcreteModel::totals_of(
    const Summaries& of) const {
  spec::abstract::Totals<spec::Wide> totals;
  for (const LocalSummary* summary : std::span(of).first(bounds_.purses)) {
    totals.in_purses += summary->balance;
    for (const AwaitedPayment& each : summary->awaited) {
      if (std::ranges::count(of[each.payer - 1]->debited, each.payment) != 0) {
        totals = totals + each.share;
      }
    }
  }
  return totals;
}

/// Checks that the totals are correct from the initial state to this one.
Marks ConcreteModel::account(const Summaries& of) const {
  const spec::abstract::Totals<spec::Wide> totals = totals_of(of);
  Marks marks = totals.lost > 0 ? kLoses : 0;
  spec::abstract::correct({spec::wide(bounds_.balance) * bounds_.purses},
                          totals, [&](const char* /*name*/, bool truth) {
                            if (!truth) marks |= kBadState;
                          });
  return marks;
}

bool ConcreteModel::state_is_sound(State state) const {
  const PackedView world = locals_.view(state);
  return (checks_ != world::Checks::all || invariants_hold(world)) &&
         (protocol_.properties.empty() || properties_hold(protocol_, world));
}

bool ConcreteModel::step_is_sound(State from, State to,
                                  const Transition& transition) const {
  const auto& [step, touched, filed_elsewhere] = *transition.details;
  if (checks_ == world::Checks::safety) {
    return step_is_between_right_purses(view(from), view(to), step.actor,
                                        touched);
  }
  // A refusal that changes anything has already broken a postcondition.
  return !transition.accepted ||
         step_refines(view(from), view(to), step, protocol_.table[step.op],
                      touched);
}

/// Calls `visit(transition, successor, marks)`.
void ConcreteModel::for_each_step(State state, const Summaries& of,
                                  auto&& visit) {
  for (Name n = 1; n <= bounds_.purses; ++n) {
    const auto take = [&](const Transition& transition) {
      State next = locals_.with(state, n, transition.target);
      if (transition.sends_elsewhere) [[unlikely]]
        next = with_item(next, *transition.details->filed_elsewhere);
      const bool bad = checks_ != world::Checks::accounting &&
                       !step_is_sound(state, next, transition);
      visit(transition, next,
            static_cast<Marks>(transition.marks | (bad ? kBadStep : 0)));
    };
    std::ranges::for_each(of[n - 1]->transitions, take);
    const LocalId id = locals_.id(state, n);
    for (const LocalSummary* sender : std::span(of).first(bounds_.purses)) {
      for (const Item* item : sender->outbox) {
        if (const auto transition = transitions_.reaction(n, id, *item))
          take(*transition);
      }
    }
  }
}

Marks ConcreteModel::expand(State state, std::vector<State>& next,
                            Tally& fired) {
  // A bad state returns at once: making its successors may throw TooLarge,
  // which would lose the violation.
  if (checks_ != world::Checks::accounting && !state_is_sound(state)) {
    return kBadState;
  }
  const Summaries of = summaries(state);
  Marks marks = account(of);
  if ((marks & kBadState) != 0) return marks;
  for_each_step(state, of,
                [&](const Transition& transition, State to, Marks seen) {
                  marks |= seen;
                  ++fired[static_cast<std::size_t>(transition.op)];
                  if (to != state) next.push_back(representative(to));
                });
  return marks;
}

bool ConcreteModel::is_bad(State state) {
  return !state_is_sound(state) || (account(summaries(state)) & kBadState) != 0;
}

std::vector<Edge> ConcreteModel::steps_from(State state) {
  std::vector<Edge> steps;
  for_each_step(state, summaries(state),
                [&](const Transition& transition, State to, Marks marks) {
                  steps.push_back({&transition.details->step, to, marks});
                });
  return steps;
}

State ConcreteModel::with_item(State state, const Item& item) {
  const Name n = locals_.filing().place_of(item.message);
  LocalState local = locals_.local(n, locals_.id(state, n));
  local.add(&item);
  return locals_.with(state, n, locals_.number(n, local));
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
    for_each_step(state, summaries(state),
                  [&](const Transition& transition, State to, Marks marks) {
                    if (steps.size() > before || !wanted(to, marks)) return;
                    steps.push_back(transition.details->step);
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
