// The concrete world of a bounded scenario, as a model to search.
#pragma once

#include <optional>

#include "props/explore/harm_checks.hpp"
#include "props/explore/passed_checks.hpp"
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
  Marks expand_leanly(State state, Hint last, Successors& next,
                      Tally& fired) override;
  void prepare(State state) override;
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
  /// The steps out of a state, with the state that each leads to. A refusal
  /// that changes something is a step too. The steps live as long as the model.
  std::vector<Edge> steps_from(State state);
  /// Does the state fail one of the checks?
  bool is_bad(State state);
  /// The state that stands for this one in a search.
  State representative(State state);

  /// Turns off the memory of passed checks, so that a test can compare.
  void check_in_full(bool in_full) {
    in_full_ = in_full;
    harm_.check_in_full(in_full);
  }

 private:
  /// A state with the summaries of its purses.
  struct Unpacked {
    State state = 0;
    std::uint32_t purses = 0;
    bool has_sides = false;
    std::array<const LocalSummary*, world::kMaxBoundedPurses> of{};

    [[nodiscard]] PassedChecks::World all() const {
      return {of.data(), purses};
    }
  };

  Unpacked unpack(State state);
  Marks expand(const Unpacked& world, Hint last, Successors& next,
               Tally& fired);
  [[nodiscard]] spec::abstract::Totals<spec::Wide> totals_of(
      const Unpacked& world) const;
  [[nodiscard]] Marks account(const Unpacked& world) const;
  bool state_is_sound(const Unpacked& world);
  bool check_state(State state);
  bool step_is_sound(const Unpacked& from, State to,
                     const Transition& transition);
  [[nodiscard]] bool check_step(State from, State to,
                                const StepDetails& details) const;
  [[nodiscard]] spec::Wide issued() const {
    return spec::wide(bounds_.balance) * bounds_.purses;
  }
  void for_each_transition(const Unpacked& world, auto&& take);
  void for_each_step(const Unpacked& world, Hint last, auto&& visit);
  [[nodiscard]] std::vector<std::uint32_t> later_items(State state) const;

  spec::Protocol<> protocol_;
  world::Bounds bounds_;
  world::Checks checks_;
  LocalStates locals_;
  TransitionCache transitions_;
  std::optional<Symmetry> symmetry_;
  PassedChecks passed_;
  HarmChecks harm_;
  bool in_full_ = false;
};

}  // namespace mondex::props
