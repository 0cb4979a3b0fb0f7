// The concrete world of a bounded scenario, as a model to search.
#pragma once

#include <optional>

#include "props/explore/model_checks.hpp"
#include "props/explore/symmetry.hpp"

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
  void expand_leanly(const FewStates& few, Successors& next,
                     Tally& fired) override;
  [[nodiscard]] bool are_near(State a, State b) const override;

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
  /// The state with another local state for n.
  State with_local(State state, Name n, const LocalDraft& local) {
    return locals_.with(state, n, locals_.number(n, local));
  }
  /// The steps out of a state, with the state that each leads to. A refusal
  /// that changes something is a step too. The steps live as long as the model.
  std::vector<Edge> steps_from(State state);
  /// Does the state fail one of the checks?
  bool is_bad(State state);
  /// The state that stands for this one in a search.
  State representative(State state);

  /// Turns off the memory of passed checks, so that a test can compare.
  void check_in_full(bool in_full) { checker_.check_in_full(in_full); }

 private:
  /// Room for the summaries of one state.
  using Summaries = std::array<const LocalSummary*, world::kMaxBoundedPurses>;

  // A `world` is a Summarised.

  template <std::size_t Purses = std::dynamic_extent>
  Summarised<Purses> summarise(State state, const LocalSummary** summaries);
  template <std::size_t Purses>
  [[gnu::flatten]] void expand_few(const FewStates& few, Successors& next,
                                   Tally& fired);
  template <std::size_t Purses = std::dynamic_extent>
  Marks expand_one(State state, const LocalSummary** summaries, Hint last,
                   Successors& next, Tally& fired);
  Marks expand(auto world, Hint last, Successors& next, Tally& fired);
  Marks take_all(auto world, Name n, std::span<const Transition> steps,
                 bool commute, Successors& next, Tally& fired);
  Marks take_slowly(Summarised<> world, Name n,
                    std::span<const Transition> steps, bool commute,
                    Successors& next, Tally& fired);
  void rename(std::span<Successor> successors);
  void for_each_group(auto world, auto&& visit);
  [[nodiscard]] std::vector<std::uint32_t> later_items(State state) const;

  spec::Protocol<> protocol_;
  world::Bounds bounds_;
  world::Checks checks_;
  LocalStates locals_;
  PassedChecks passed_;
  TransitionCache transitions_;
  std::optional<Symmetry> symmetry_;
  ModelChecks checker_;
};

}  // namespace mondex::props
