// With no model, anything can happen next. So a state of these searches is just
// what each clause still demands, and it has an edge for every step under every
// value of the propositions.
#include "props/contract/analyse.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "props/search/graph.hpp"

namespace mondex::props {
namespace {

using namespace spec::contract;
using Tuple = std::vector<Clause>;

constexpr std::uint64_t kMaxEdges = 30'000'000;
// There is a search for each pair of clauses, and all share one allowance.
constexpr std::uint64_t kWorkForAll = 2 * kWorkForASearch;
constexpr std::uint64_t kWorkToStart = 20'000;
constexpr std::uint64_t kWorkForAnAction = 10;

/// An input is a step together with the moment before it. This lists every
/// input that the given clauses can tell apart.
class Inputs {
 public:
  /// With `free_permissions` each P and diamond is one more proposition.
  Inputs(Contract& contract, const Tuple& clauses, bool free_permissions)
      : contract_(contract) {
    std::set<Id> atoms;
    for (const Clause clause : clauses)
      contract.clauses.gather_atoms(clause, atoms);
    for (const Id id : atoms) {
      const Atom& atom = contract.clauses.atom(id);
      if (atom.needs_model() && free_permissions) add_free(id);
      for (const Word& word : atom.words) {
        for (const Letter& letter : word) mention(letter);
      }
    }
    for (const auto& [action, most] : multiplicity_) add_action(action, most);
  }

  std::vector<Step> steps{Step{}};
  std::vector<Moment> moments{Moment{}};

  [[nodiscard]] std::uint32_t size() const {
    return static_cast<std::uint32_t>(steps.size() * moments.size());
  }

  /// Returns what is left of a clause after each input, and remembers it.
  const Tuple& row(Clause clause) {
    Tuple& known = rows_[clause];
    for (std::size_t input = known.size(); input < size(); ++input) {
      known.push_back(contract_.clauses.after(
          clause, moments[input / steps.size()], steps[input % steps.size()]));
    }
    return known;
  }

  [[nodiscard]] std::vector<std::string> log(
      const std::vector<std::uint32_t>& inputs) const {
    std::vector<std::string> lines(inputs.size());
    std::ranges::transform(inputs, lines.begin(), [&](std::uint32_t input) {
      const Props holding = moments[input / steps.size()].props;
      const std::string step = contract_.text(steps[input % steps.size()]);
      return holding == 0 ? step : contract_.text(holding) + " " + step;
    });
    return lines;
  }

 private:
  void make_room(std::size_t factor) const {
    if (size() * factor <= kMaxInputs) return;
    throw TooComplex(
        "the clauses tell more than 65,536 steps and states apart");
  }

  /// Doubles the moments, by adding a copy of each with `change` applied to it.
  void split_moments(const std::function<void(Moment&)>& change) {
    make_room(2);
    for (std::size_t i = 0, count = moments.size(); i < count; ++i) {
      moments.push_back(moments[i]);
      change(moments.back());
    }
  }

  void add_free(Id atom) {
    split_moments([&](Moment& now) {
      now.possible = [atom, rest = now.possible](Id asked) {
        return asked != atom && (!rest || rest(asked));
      };
    });
  }

  void mention(const Letter& letter) {
    if (!letters_.emplace(letter.kind == Letter::Kind::guard, letter.id).second)
      return;
    if (letter.kind != Letter::Kind::guard) {
      return split_moments(
          [&](Moment& now) { now.props |= Props{1} << letter.id; });
    }
    const Guard& guard = contract_.clauses.guard(letter.id);
    for (const Id action : guard.needs) {
      const auto count = std::ranges::equal_range(guard.needs, action).size();
      multiplicity_[action] = std::max(multiplicity_[action], count);
    }
    for (const Id inner : guard.unless) mention({Letter::Kind::guard, inner});
  }

  void add_action(Id action, std::size_t most) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      Step step = steps[i];
      step.push_back(action);
      contract_.clauses.spend(step.size() *
                              (kWorkForAnAction + contract_.exclusive.size()));
      if (std::ranges::equal_range(step, action).size() > most ||
          !contract_.allows(step))
        continue;
      steps.push_back(std::move(step));
      make_room(1);
    }
  }

  Contract& contract_;
  std::set<std::pair<bool, Id>> letters_;
  std::map<Id, std::size_t> multiplicity_;
  std::map<Clause, Tuple> rows_;
};

class Analyser {
 public:
  Analyser(Contract& contract, Budget budget)
      : contract_(contract), budget_(std::move(budget)) {}

  void find_conflicts(Analysis& analysis) {
    const std::vector<Id> items = contract_.standing_clauses();
    Inputs inputs(contract_, clauses_of(items), false);
    Table<Tuple> tuples;
    const Graph graph = search(inputs, tuples, clauses_of(items), items.size(),
                               [](const Tuple&) { return false; });
    std::set<std::vector<std::string>> seen;
    strict_.clear();
    for (Graph::Node node = 0; node < graph.size(); ++node) {
      for (std::size_t m = 0; m < inputs.moments.size(); ++m) {
        Tuple tuple = tuples[static_cast<Id>(graph.state(node))];
        if (!conflicts(inputs, tuple, m)) continue;
        Conflict found{{},
                       inputs.log(graph.path_to(node)),
                       contract_.text(inputs.moments[m].props)};
        for (std::size_t i = 0; i < tuple.size(); ++i) {
          const Clause kept = std::exchange(tuple[i], kTrue);
          if (conflicts(inputs, tuple, m)) continue;
          tuple[i] = kept;
          found.clauses.push_back(contract_.names[items[i]]);
        }
        if (seen.insert(found.clauses).second)
          analysis.conflicts.push_back(found);
      }
    }
  }

  Need need_of(Id item) {
    std::vector<Id> others = contract_.standing_clauses();
    std::erase(others, item);
    // Often one other clause implies this one, and trying each alone is far
    // cheaper than a search with all of them.
    const auto implies = [&](const std::vector<Id>& given) {
      return !counterexample(given, item);
    };
    const auto one = std::ranges::find_if(
        others, [&](Id other) { return implies({other}); });
    if (one != others.end()) {
      others = {*one};
    } else if (auto log = counterexample(others, item)) {
      return {contract_.names[item], false, std::move(*log)};
    }
    Need need{contract_.names[item], true};
    for (const Id other : std::vector(others)) {
      std::erase(others, other);
      if (implies(others)) continue;
      others.push_back(other);
      need.witness.push_back(contract_.names[other]);
    }
    return need;
  }

 private:
  [[nodiscard]] Tuple clauses_of(const std::vector<Id>& items) const {
    Tuple tuple(items.size());
    std::ranges::transform(items, tuple.begin(), [&](Id item) {
      return contract_.items[item].clause;
    });
    return tuple;
  }

  /// Follows only the steps that keep the first `kept` clauses from being
  /// false.
  Graph search(Inputs& inputs, Table<Tuple>& tuples, const Tuple& first,
               std::size_t kept,
               const std::function<bool(const Tuple&)>& is_goal) {
    contract_.clauses.spend(kWorkToStart);
    const auto expand = [&](State state, const Graph::AddEdge& add) {
      const Tuple& tuple = tuples[static_cast<Id>(state)];
      if (is_goal(tuple)) return true;
      std::vector<const Tuple*> rows(tuple.size());
      std::ranges::transform(tuple, rows.begin(), [&](Clause clause) {
        return &inputs.row(clause);
      });
      std::set<Tuple> reached;
      Tuple next(tuple.size());
      for (std::uint32_t input = 0; input < inputs.size(); ++input) {
        for (std::size_t i = 0; i < next.size(); ++i)
          next[i] = (*rows[i])[input];
        const bool alive =
            std::ranges::count(std::span(next).first(kept), kFalse) == 0;
        if (alive && reached.insert(next).second) add(tuples.id(next), input);
      }
      contract_.clauses.spend(inputs.size() * next.size());
      return false;
    };
    Budget budget = budget_;
    budget.max_states =
        std::min<std::uint64_t>(kMaxEdges / inputs.size(), 200'000);
    return {std::array<State, 1>{tuples.id(first)}, expand, budget};
  }

  /// Call a step clean if it breaches no clause, even one with a reparation.
  /// Clauses conflict if no step is clean, where a permission holds only if
  /// some step that it matches breaches nothing else.
  bool conflicts(const Inputs& inputs, const Tuple& tuple, std::size_t moment) {
    if (std::ranges::count(tuple, kFalse) != 0) return false;
    Clauses& clauses = contract_.clauses;
    Moment now{.props = inputs.moments[moment].props, .reparations = false};
    std::vector<bool> clean(inputs.steps.size(), true);
    for (const Clause clause : tuple) {
      std::vector<bool>& alone = strict_[{clause, moment}];
      while (alone.size() < clean.size())
        alone.push_back(
            clauses.after(clause, now, inputs.steps[alone.size()]) != kFalse);
      clauses.spend(clean.size());
      for (std::size_t s = 0; s < clean.size(); ++s)
        clean[s] = clean[s] && alone[s];
    }
    const auto some_clean = [&](auto&& test) {
      for (std::size_t s = 0; s < clean.size(); ++s) {
        if (clean[s] && test(inputs.steps[s])) return true;
      }
      return false;
    };
    std::map<Id, bool> permitted;
    now.possible = [&](Id id) {
      const Atom& atom = clauses.atom(id);
      if (atom.kind == Atom::Kind::diamond) return true;
      if (!permitted.contains(id)) {
        permitted[id] = some_clean([&](const Step& step) {
          return clauses.matches(atom.guard(), step);
        });
      }
      return permitted[id];
    };
    return !some_clean([&](const Step& step) {
      return std::ranges::none_of(tuple, [&](Clause each) {
        // The step has passed the clauses without permissions already.
        return needs_model(each) && clauses.after(each, now, step) == kFalse;
      });
    });
  }

  bool needs_model(Clause clause) {
    const auto [known, added] = needs_model_.try_emplace(clause);
    if (added) known->second = contract_.clauses.needs_model(clause);
    return known->second;
  }

  std::optional<std::vector<std::string>> counterexample(std::vector<Id> given,
                                                         Id item) {
    given.push_back(item);
    Inputs inputs(contract_, clauses_of(given), true);
    Props last = 0;
    const auto is_goal = [&](const Tuple& tuple) {
      return std::ranges::any_of(inputs.moments, [&](const Moment& now) {
        const auto ends = [&](Clause clause) {
          return contract_.clauses.can_end(clause, now);
        };
        last = now.props;
        return !ends(tuple.back()) &&
               std::all_of(tuple.begin(), tuple.end() - 1, ends);
      });
    };
    Table<Tuple> tuples;
    const Graph graph =
        search(inputs, tuples, clauses_of(given), given.size() - 1, is_goal);
    const auto stop = graph.stop();
    if (!stop) return std::nullopt;
    std::vector<std::string> log = inputs.log(graph.path_to(*stop));
    if (last != 0) log.push_back(contract_.text(last));
    return log;
  }

  Contract& contract_;
  Budget budget_;
  /// This remembers which steps are clean for one clause at one moment.
  std::map<std::pair<Clause, std::size_t>, std::vector<bool>> strict_;
  std::map<Clause, bool> needs_model_;
};

}  // namespace

Analysis analyse(Contract& contract, const Budget& budget) {
  Analysis analysis;
  Analyser analyser(contract, budget);
  contract.clauses.allow(kWorkForAll);
  try {
    analyser.find_conflicts(analysis);
    for (const Id item : contract.standing_clauses())
      analysis.needs.push_back(analyser.need_of(item));
  } catch (const TooLarge& error) {
    analysis.cut_off = error.what();
  } catch (const TooComplex& error) {
    analysis.cut_off = error.what();
  }
  return analysis;
}

}  // namespace mondex::props
