#include "props/explore/find_state.hpp"

#include <algorithm>

#include "props/explore/concrete_model.hpp"
#include "spec/refinement/to_abstract_and_atomic.hpp"
#include "world/errors.hpp"
#include "world/scenario/observe.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::props {
namespace {

using Conditions = std::vector<world::Expectation>;

/// The sums that `world::observe` asks for.
struct PackedSums {
  const PackedView& view;

  /// Only a payment that is held, logged or archived can have a share.
  [[nodiscard]] std::vector<Payment<>> payments() const {
    std::vector<Payment<>> all;
    const auto add = [&](const Payment<>& p) {
      if (std::ranges::count(all, p) == 0) all.push_back(p);
    };
    for (const LocalState* local : std::span(view.locals).first(view.purses)) {
      add(local->purse().payment);
      std::ranges::for_each(records(local->purse().log), add);
      for (const Item* item : local->items()) {
        if (item->type == Item::Type::record) add(item->message.payment);
      }
    }
    return all;
  }

  [[nodiscard]] spec::abstract::Totals<spec::Wide> totals() const {
    spec::abstract::Totals<spec::Wide> sum;
    for (Name n = 1; n <= view.purses; ++n) {
      sum.in_purses += view.purse(n).balance;
    }
    for (const Payment<>& p : payments()) {
      sum = sum + spec::share(p, spec::standing(spec::AsIntermediate(view), p));
    }
    return sum;
  }
};

/// Under symmetry a state stands for all its renamings, so each is a goal.
class GoalModel final : public Model {
 public:
  GoalModel(ConcreteModel& model, const Conditions& conditions,
            const std::vector<Renaming>& renamings)
      : model_(model), labels_(model.scenario({}).labels) {
    for (const Renaming& rename : renamings) {
      for (world::Expectation& e : goals_.emplace_back(conditions)) {
        e.purse = rename(e.purse);
      }
    }
  }

  State initial() override { return model_.initial(); }

  /// A goal gets the mark of a bad state, since that ends a search.
  Marks expand(State state, std::vector<State>& next, Tally& fired) override {
    if (is_goal(model_.view(state))) return kBadState;
    for (const auto& [step, to, marks] : model_.steps_from(state)) {
      ++fired[number_of(step->op)];
      if (to != state) next.push_back(model_.representative(to));
    }
    return 0;
  }

 private:
  [[nodiscard]] bool is_goal(const PackedView& view) const {
    const auto holds = [&](const world::Expectation& e) {
      return world::observe(e, labels_, view, PackedSums{view}) == e.value;
    };
    return std::ranges::any_of(goals_, [&](const Conditions& goal) {
      return std::ranges::all_of(goal, holds);
    });
  }

  ConcreteModel& model_;
  world::Labels labels_;
  std::vector<Conditions> goals_;
};

std::vector<spec::Step<>> renamed_steps(const spec::Table& table,
                                        std::vector<spec::Step<>> steps,
                                        const Renaming& rename) {
  for (spec::Step<>& step : steps) {
    step.actor = rename(step.actor);
    step.start.other = rename(step.start.other);
    step.payment = rename(step.payment);
    for (const spec::FieldRow& field : table[step.op].arguments)
      rename.apply(field, step.arguments);
    step.clear.name = rename(step.clear.name);
    for (Payment<>& p : step.clear.code.records.items) p = rename(p);
  }
  return steps;
}

}  // namespace

StateSearch find_state(const spec::Protocol<>& protocol,
                       const world::Bounds& bounds,
                       const Conditions& conditions,
                       const ExploreOptions& options) {
  bounds.validate();
  std::vector<Renaming> names;
  if (options.symmetry) names = renamings(bounds.purses);
  for (const world::Expectation& e : conditions) {
    const bool has_names =
        e.field != nullptr && (e.field->type == spec::Type::name ||
                               e.field->type == spec::Type::payment);
    if (has_names && options.symmetry)
      throw world::BadInput(
          "--symmetry cannot find a state by a field that holds a name");
  }
  names.insert(names.begin(), Renaming{});
  ConcreteModel model(protocol, bounds, world::Checks::accounting,
                      options.symmetry);
  GoalModel goal(model, conditions, names);
  const Search search(goal, options.budget);
  const std::vector<State> path = search.path_to(kBadState);
  if (path.empty()) return {bounds, search.statistics()};

  const std::vector<spec::Step<>> steps = model.steps_along(path, 0);
  for (const Renaming& rename : names) {
    world::Scenario run =
        model.scenario(renamed_steps(protocol.table, steps, rename));
    run.last_expectations() = conditions;
    if (world::ends_as_expected(protocol, run)) {
      return {bounds, search.statistics(), run};
    }
  }
  throw world::BadInput("--symmetry needs rules that treat all names alike");
}

}  // namespace mondex::props
