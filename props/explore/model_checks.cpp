#include "props/explore/model_checks.hpp"

#include "props/explore/concrete_checks.hpp"

namespace mondex::props {

ModelChecks::ModelChecks(const spec::Protocol<>& protocol,
                         const world::Bounds& bounds, world::Checks checks,
                         LocalStates& locals,
                         const TransitionCache& transitions,
                         PassedChecks& passed)
    : protocol_(protocol),
      checks_(checks),
      issued_(spec::wide(bounds.balance) * bounds.purses),
      has_properties_(!protocol.properties.empty()),
      locals_(locals),
      transitions_(transitions),
      passed_(passed),
      harm_(protocol, issued_, checks, locals, in_full_) {}

bool ModelChecks::check_state(State state) {
  const PackedView world = locals_.view(state);
  return (checks_ == world::Checks::all
              ? invariants_hold(world)
              : checks_ != world::Checks::safety || !harm_.shows_harm(state)) &&
         (!has_properties_ || properties_hold(protocol_, world));
}

bool ModelChecks::check_and_remember(Summarised<> world) {
  if (!check_state(world.state)) return false;
  world.for_each_purse([&](Name n, const LocalSummary& own) {
    passed_.add(own, world.others(n));
  });
  return true;
}

bool ModelChecks::step_is_sound(Summarised<> from, Name n, State to,
                                const Transition& transition) {
  // A refusal that changes anything has already broken a postcondition.
  if (checks_ != world::Checks::all || !transition.accepted) return true;
  const StepDetails& details = transitions_.details(transition);
  const auto check = [&] {
    return step_refines(locals_.view(from.state), locals_.view(to),
                        details.step, protocol_.table[transition.op],
                        details.touched);
  };
  if (!from.has_sides || !details.reads) return check();
  const PassedChecks::Steps passed(passed_, from.of(n), from.others(n));
  const std::uint64_t key = passed.key_of(transition, *details.reads);
  if (passed.knows(key)) return true;
  if (!check()) return false;
  passed.add(key);
  return true;
}

ModelChecks::Outcome ModelChecks::take(Summarised<> world, Name n,
                                       const Transition& transition) {
  const StepDetails& details = transitions_.details(transition);
  State to = world.state ^ (transition.change * locals_.unit(n));
  if (transition.sends_elsewhere)
    to = locals_.with_item(to, *details.filed_elsewhere);
  const bool bad =
      !step_is_sound(world, n, to, transition) ||
      (transition.may_do_harm && harm_.does_harm(world.state, to, details));
  return {to, static_cast<Marks>(transition.marks | (bad ? kBadStep : 0))};
}

}  // namespace mondex::props
