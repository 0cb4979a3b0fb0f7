#include "tools/contract/check/compose.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "props/search/graph.hpp"

namespace mondex::contract {
namespace {

using Move = Orchestration::Move;
using Tuple = std::vector<Id>;

constexpr std::size_t kMaxMoves = 2'000'000;
constexpr std::size_t kMaxEdgesTried = 20'000'000;

/// The composition, without the moves that the agreement rules out.
class Composition {
 public:
  Composition(const std::vector<Automaton>& automata, bool strong)
      : automata_(automata), strong_(strong) {
    tuples.id(Tuple(automata.size()));
    for (std::size_t i = 0; i < automata.size(); ++i) {
      const auto& all = automata[i].machine.edges;
      for (Id state = 0; state < all.size(); ++state) {
        for (const auto& [label, to] : all[state]) {
          if (label[0] == '?')
            requests_[label.substr(1)][{i, state}].push_back(to);
        }
      }
    }
  }

  Numbering<Tuple> tuples;
  std::vector<Move> moves;  ///< between tuples

  void expand(Id from, const props::Graph::AddEdge& add) {
    const std::size_t first = moves.size();
    for (std::size_t i = 0; i < automata_.size(); ++i) {
      for (const Machine::Edge& edge : edges(from, i)) {
        if (++edges_tried_ > kMaxEdgesTried)
          throw world::Inconclusive("the limit on work was reached");
        if (edge.label[0] == '!') offer(from, i, edge);
        if (is_internal(edge.label)) move_alone(from, i, edge);
      }
    }
    for (std::size_t move = first; move < moves.size(); ++move)
      add(moves[move].to, static_cast<std::uint32_t>(move));
  }

  /// Returns a line of text for each automaton that is not in a final state.
  [[nodiscard]] std::vector<std::string> unfinished(Id tuple) const {
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < automata_.size(); ++i) {
      if (automata_[i].machine.finals.contains(tuples[tuple][i])) continue;
      std::vector<std::string> labels;
      for (const Machine::Edge& edge : edges(tuple, i))
        labels.push_back(edge.label);
      lines.push_back(labels.empty()
                          ? automata_[i].name + " has no way to finish"
                          : fmt::format("{} is left at {}", automata_[i].name,
                                        fmt::join(labels, " or ")));
    }
    return lines;
  }

 private:
  void keep(Move move, const Tuple& to) {
    if (moves.size() == kMaxMoves)
      throw world::Inconclusive("the limit on moves was reached");
    move.to = tuples.id(to);
    moves.push_back(std::move(move));
  }

  void move_alone(Id from, std::size_t i, const Machine::Edge& edge) {
    Tuple next = tuples[from];
    next[i] = edge.to;
    keep({from, 0, edge.label, automata_[i].name, "", true}, next);
  }

  void offer(Id from, std::size_t i, const Machine::Edge& edge) {
    const std::string action = edge.label.substr(1);
    const std::string& offerer = automata_[i].name;
    Tuple next = tuples[from];
    next[i] = edge.to;
    const std::size_t before = moves.size();
    const auto& takers = requests_[action];
    for (std::size_t j = 0; j < automata_.size(); ++j) {
      const auto found = takers.find({j, next[j]});
      if (j == i || found == takers.end()) continue;
      Tuple matched = next;
      for (const Id to : found->second) {
        matched[j] = to;
        keep({from, 0, action, offerer, automata_[j].name}, matched);
      }
    }
    if (moves.size() == before && !strong_)
      keep({from, 0, action, offerer}, next);
  }

  [[nodiscard]] const std::vector<Machine::Edge>& edges(Id tuple,
                                                        std::size_t i) const {
    return automata_[i].machine.edges[tuples[tuple][i]];
  }

  const std::vector<Automaton>& automata_;
  bool strong_;
  /// Where a request for an action leads, from an automaton and its state.
  std::map<std::string, std::map<std::pair<std::size_t, Id>, std::vector<Id>>>
      requests_;
  std::size_t edges_tried_ = 0;
};

/// Picks the state with which to show that the automata are incompatible: the
/// nearest that has no move, or the furthest if they all have one.
Id dead_end(const std::vector<Move>& moves, Id states) {
  std::vector<bool> goes_on(states);
  for (const Move& move : moves) goes_on[move.from] = true;
  Id state = 0;
  while (state + 1 < states && goes_on[state]) ++state;
  return state;
}

}  // namespace

std::string Move::text() const {
  if (is_internal) return fmt::format("{} does {} by itself", offerer, action);
  if (requester.empty())
    return fmt::format("{} offers {}, untaken", offerer, action);
  return fmt::format("{} from {} to {}", action, offerer, requester);
}

Orchestration orchestrate(const std::vector<Automaton>& automata, bool strong,
                          props::Budget budget) {
  Composition all(automata, strong);
  budget.max_states = kMaxComposedStates;
  // Tuples are numbered as they are found, so each one's number is its node.
  const props::Graph graph(
      std::array<props::State, 1>{0},
      [&](props::State tuple, const props::Graph::AddEdge& add) {
        all.expand(static_cast<Id>(tuple), add);
        return false;
      },
      budget);
  const auto is_final = [&](Id tuple) { return all.unfinished(tuple).empty(); };
  const std::vector<bool> alive = graph.can_reach(is_final);

  Orchestration result;
  if (!alive[0]) {
    const Id end = dead_end(all.moves, graph.size());
    for (const std::uint32_t move : graph.path_to(end))
      result.run.push_back(all.moves[move].text());
    result.unfinished = all.unfinished(end);
    return result;
  }
  // Keep the states that can still reach a final one. They stay reachable,
  // because every state on a path to one of them is kept too.
  std::vector<std::size_t> number(graph.size());
  for (Id tuple = 0; tuple < graph.size(); ++tuple) {
    number[tuple] = result.finals.size();
    if (alive[tuple]) result.finals.push_back(is_final(tuple));
  }
  for (Move move : all.moves) {
    if (!alive[move.to]) continue;
    move.from = number[move.from];
    move.to = number[move.to];
    result.moves.push_back(move);
  }
  return result;
}

}  // namespace mondex::contract
