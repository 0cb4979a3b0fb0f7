// The concrete world of a bounded scenario, as a model to search.
#pragma once

#include <optional>

#include "props/explore/symmetry.hpp"
#include "props/explore/transition_cache.hpp"

namespace mondex::props {

struct Edge {
  const spec::Step<>* step = nullptr;
  State to = 0;
  Marks marks = 0;
};

class ConcreteModel final : public Model {
 public:
  ConcreteModel(const spec::Protocol<>& protocol, const world::Bounds& bounds,
                world::Checks checks, bool symmetry);

  State initial() override;
  Marks expand(State state, std::vector<State>& next, Tally& fired) override;

  /// The steps along a path of the search. If `last` is not 0, they end with
  /// one more step, which has that mark.
  std::vector<spec::Step<>> steps_along(std::span<const State> path,
                                        Marks last);

  [[nodiscard]] world::Scenario scenario(
      const std::vector<spec::Step<>>& steps) const {
    return bounds_.scenario(protocol_.table, steps);
  }

  [[nodiscard]] PackedView view(State state) const {
    return locals_.view(state);
  }
  /// The steps out of a state, with the state that each leads to. A refusal
  /// that changes something is a step too. The steps live as long as the model.
  std::vector<Edge> steps_from(State state);
  spec::abstract::Totals<spec::Wide> totals(State state) {
    return totals_of(summaries(state));
  }
  /// Does the state fail one of the checks?
  bool is_bad(State state);
  /// The state that stands for this one in a search.
  State representative(State state);

 private:
  using Summaries = std::array<const LocalSummary*, world::kMaxBoundedPurses>;

  Summaries summaries(State state);
  [[nodiscard]] spec::abstract::Totals<spec::Wide> totals_of(
      const Summaries& of) const;
  [[nodiscard]] Marks account(const Summaries& of) const;
  [[nodiscard]] bool state_is_sound(State state) const;
  [[nodiscard]] bool step_is_sound(State from, State to,
                                   const Transition& transition) const;
  void for_each_step(State state, const Summaries& of, auto&& visit);
  State with_item(State state, const Item& item);

  spec::Protocol<> protocol_;
  world::Bounds bounds_;
  world::Checks checks_;
  LocalStates locals_;
  TransitionCache transitions_;
  std::optional<Symmetry> symmetry_;
};

}  // namespace mondex::props
