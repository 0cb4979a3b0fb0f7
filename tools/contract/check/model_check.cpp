// The search is over pairs of a state and what is left of the clause there.
#include "tools/contract/check/model_check.hpp"

#include <algorithm>
#include <array>

namespace mondex::contract {
namespace {

using Node = props::Graph::Node;

/// A search keeps its edges, so this bounds its memory too.
constexpr std::uint64_t kWorkForAnEdge = 10;

props::State pair_of(std::uint32_t state, Clause clause) {
  return props::State{state} << 32U | clause;
}
std::uint32_t state_of(props::State pair) {
  return static_cast<std::uint32_t>(pair >> 32U);
}
Clause clause_of(props::State pair) { return static_cast<Clause>(pair); }

class Checker {
 public:
  Checker(Clauses& clauses, System& system, props::Budget budget)
      : clauses_(clauses), system_(system), budget_(std::move(budget)) {
    budget_.max_states = std::min(budget_.max_states, kMaxPairs);
  }
  /// Forgets the residuals of this search, so that the next has as much room.
  ~Checker() { clauses_.shrink(size_at_first_); }

  Judgement judge(Clause clause) {
    const props::Graph pairs = product(std::array{pair_of(0, clause)}, true);
    if (const auto stop = pairs.stop())
      return {Outcome::violated, pairs.path_to(*stop)};
    const std::vector<Outcome> outcomes = outcomes_in(pairs);
    const auto worst = std::ranges::max_element(outcomes);
    return {*worst, pairs.path_to(static_cast<Node>(worst - outcomes.begin()))};
  }

 private:
  /// Sets `looked` if the clause asks about more than the propositions.
  Moment moment(std::uint32_t state, bool& looked) {
    return {
        system_.props(state),
        [this, state, &looked, known = std::map<Id, bool>()](Id atom) mutable {
          looked = true;
          const auto [answer, is_new] = known.try_emplace(atom);
          if (is_new) answer->second = possible(clauses_.atom(atom), state);
          return answer->second;
        }};
  }

  props::Graph product(std::span<const props::State> roots,
                       bool stop_at_false) {
    const auto expand = [&](props::State pair,
                            const props::Graph::AddEdge& add) {
      const Clause clause = clause_of(pair);
      if (clause == kFalse) return stop_at_false;
      bool looked = false;
      const Moment now = moment(state_of(pair), looked);
      for (const System::Edge& edge : system_.edges(state_of(pair))) {
        clauses_.spend(kWorkForAnEdge);
        const std::tuple key(clause, now.props, edge.step);
        const auto known = residuals_.find(key);
        const Clause next =
            known != residuals_.end()
                ? known->second
                : clauses_.after(clause, now, system_.steps[edge.step]);
        if (known == residuals_.end() && !looked) residuals_.emplace(key, next);
        add(pair_of(edge.to, next), edge.label);
      }
      return false;
    };
    return {roots, expand, budget_};
  }

  /// Judges each pair as a place for a run to be, whatever run led to it.
  std::vector<Outcome> outcomes_in(const props::Graph& pairs) {
    const auto is_final = [&](Node node) {
      return system_.is_final(state_of(pairs.state(node)));
    };
    const std::vector<bool> can_finish = pairs.can_reach(is_final);
    std::vector<Outcome> outcomes(pairs.size());
    bool looked = false;
    for (Node node = 0; node < pairs.size(); ++node) {
      const props::State pair = pairs.state(node);
      if (clause_of(pair) == kFalse) {
        outcomes[node] = Outcome::violated;
      } else if (is_final(node) &&
                 !clauses_.can_end(clause_of(pair),
                                   moment(state_of(pair), looked))) {
        outcomes[node] = Outcome::unmet;
      } else if (!can_finish[node]) {
        outcomes[node] = Outcome::stuck;
      }
    }
    return outcomes;
  }

  /// Follows the atom's words through the model, in search of an end.
  bool possible(const Atom& atom, std::uint32_t start) {
    using Place = std::pair<std::uint32_t, Words>;
    std::set<Place> seen;
    std::vector<const Place*> todo;
    const auto ends_at = [&](std::uint32_t state, Words words) {
      if (words.empty()) return false;
      const auto [place, is_new] = seen.emplace(state, std::move(words));
      if (!is_new) return false;
      todo.push_back(&*place);
      return clauses_.done(place->second, system_.props(state)) &&
             (atom.kind == Atom::Kind::permitted ||
              where_holds(atom.a).contains(state));
    };
    if (ends_at(start, atom.words)) return true;
    while (!todo.empty()) {
      const auto& [state, words] = *todo.back();
      todo.pop_back();
      if (words.rbegin()->empty()) continue;
      const Props props = system_.props(state);
      for (const System::Edge& edge : system_.edges(state)) {
        const Step& step = system_.steps[edge.step];
        if (ends_at(edge.to, clauses_.tails(words, props, step))) return true;
      }
    }
    return false;
  }

  /// Returns the states from which the clause holds. It searches from all
  /// states at once, since separate searches would repeat most of their work.
  const std::set<std::uint32_t>& where_holds(Clause clause) {
    if (const auto known = holding_.find(clause); known != holding_.end())
      return known->second;
    const props::Graph all = product(std::array{pair_of(0, kTrue)}, false);
    std::vector<props::State> roots(all.size());
    for (Node node = 0; node < all.size(); ++node)
      roots[node] = pair_of(state_of(all.state(node)), clause);
    const props::Graph pairs = product(roots, false);
    const std::vector<Outcome> outcomes = outcomes_in(pairs);
    const std::vector<bool> fails = pairs.can_reach(
        [&](Node node) { return outcomes[node] != Outcome::holds; });
    std::set<std::uint32_t>& states = holding_[clause];
    for (Node root = 0; root < roots.size(); ++root) {
      if (!fails[root]) states.insert(state_of(roots[root]));
    }
    return states;
  }

  Clauses& clauses_;
  Clauses::Size size_at_first_ = clauses_.size();
  System& system_;
  props::Budget budget_;
  std::map<std::tuple<Clause, Props, Id>, Clause> residuals_;
  std::map<Clause, std::set<std::uint32_t>> holding_;
};

}  // namespace

std::string_view word(Outcome outcome) {
  constexpr std::array kWords = {"holds", "inconclusive", "stuck", "unmet",
                                 "violated"};
  return kWords.at(static_cast<std::size_t>(outcome));
}

Judgement model_check(Clauses& clauses, Clause clause, System& system,
                      const props::Budget& budget) {
  clauses.allow(kWorkForASearch);
  try {
    return Checker(clauses, system, budget).judge(clause);
  } catch (const world::Inconclusive& error) {
    return {.outcome = Outcome::inconclusive, .why = error.what()};
  }
}

}  // namespace mondex::contract
