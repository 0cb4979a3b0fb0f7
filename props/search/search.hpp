// Exact breadth-first search of any model. It goes one depth at a time, so the
// first path to anything is a shortest one, however many threads there are.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "props/search/state_set.hpp"
#include "world/errors.hpp"
#include "world/stop.hpp"

namespace mondex::props {

/// What a model notices about a state or a step out of it, one bit each.
using Marks = std::uint8_t;
/// These two end the search. A model may use the other bits as it likes.
inline constexpr Marks kBadState = 1;
inline constexpr Marks kBadStep = 2;

/// How often each of a model's operations fired.
using Tally = std::array<std::uint64_t, 64>;

/// A model gets its states a few at a time, so that it can fetch what it needs
/// for all of them into the cache before it begins. The lists have one length.
struct FewStates {
  static constexpr std::size_t kMost = 32;

  std::span<const State> states;
  std::span<const Hint> hints;
  std::span<Marks> marks;

  /// Sets the marks to what `expand` returns for each place. A model may be
  /// slow, so this heeds world/stop.hpp before every state.
  void mark_each(auto&& expand) const {
    for (std::size_t i = 0; i < states.size(); ++i) {
      if (world::must_stop()) throw world::Inconclusive(world::stop_reason);
      marks[i] = expand(i);
    }
  }
};

class Model {
 public:
  virtual ~Model() = default;
  virtual State initial() = 0;
  /// Checks a state and the steps out of it, and appends its successors.
  /// Several threads call it at once.
  virtual Marks expand(State state, std::vector<State>& next, Tally& fired) = 0;
  /// The same for a few states, given the hint that came with each. It may
  /// leave out a successor that the search is sure to reach as soon by another
  /// step.
  virtual void expand_leanly(const FewStates& few, Successors& next,
                             Tally& fired);
  /// A quick guess at whether one step could join these states, which decides
  /// only what is tried first in the search for a path.
  [[nodiscard]] virtual bool are_near(State /*a*/, State /*b*/) const {
    return true;
  }
};

struct Progress {
  std::uint64_t states = 0;
  std::size_t depth = 0;  ///< of the furthest state found
  double seconds = 0;
  std::uint64_t peak_bytes = 0;  ///< what the process has grown by
};

struct Budget {
  unsigned threads = 1;
  std::uint64_t memory_bytes = 0;  ///< 0 for most of what is free
  std::uint64_t max_states = UINT64_MAX;
  /// Only the runs of at most this many steps are checked.
  std::uint64_t max_depth = UINT64_MAX;
  /// Called a few times a second.
  std::function<void(const Progress&)> on_progress;
};

struct Statistics : Progress {
  Tally fired{};
  /// Why the search stopped early, unless it was for a bad state or step.
  std::string cut_off;
  /// Every state to this depth was checked; deeper ones may only be found.
  std::optional<std::size_t> checked_depth;

  [[nodiscard]] std::uint64_t steps() const;
  [[nodiscard]] bool ended_at_max_depth() const;
};

class Search {
 public:
  /// Runs the search, which heeds world/stop.hpp. The model must outlive it.
  Search(Model& model, const Budget& budget);
  ~Search();

  [[nodiscard]] const Statistics& statistics() const;
  /// The states from the initial one to a nearest one that has this mark; none
  /// if no state has.
  [[nodiscard]] std::vector<State> path_to(Marks mark) const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace mondex::props
