#include "props/explore/state_graph.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace mondex::props {

StateGraph::StateGraph(const spec::Protocol<>& protocol,
                       const world::Bounds& bounds, const Budget& budget)
    : model_(protocol, bounds, world::Checks::safety, false),
      graph_(search(budget)) {
  for (Node node = 0; node < size(); ++node) nodes_[graph_.state(node)] = node;
}

Graph StateGraph::search(const Budget& budget) {
  const auto expand = [&](State state, const Graph::AddEdge& add) {
    for (const Edge& edge : edges_from(state)) {
      add(edge.to, static_cast<std::uint32_t>(steps_.size()));
      steps_.push_back(edge.step);
    }
    return false;
  };
  return {std::array{model_.initial()}, expand, budget};
}

// To find that money is stranded takes a search, and many steps lead there.
bool StateGraph::is_bad(State state) {
  const auto [known, is_new] = bad_.try_emplace(state);
  if (is_new) known->second = model_.is_bad(state);
  return known->second;
}

// The model's own order depends on when it first met each message.
std::vector<Edge> StateGraph::edges_from(State state) {
  if (is_bad(state)) return {};
  std::multimap<std::array<std::uint64_t, 7>, Edge> sorted;
  for (const Edge& edge : model_.steps_from(state)) {
    if (edge.to == state) continue;
    const spec::Step<>& step = *edge.step;
    const Payment<>& p = step.payment;
    sorted.insert({{step.actor, static_cast<std::uint64_t>(step.op), p.payer,
                    p.payee, p.value, p.payer_seq, p.payee_seq},
                   edge});
  }
  const auto edges = std::views::values(sorted);
  return {edges.begin(), edges.end()};
}

auto StateGraph::moves_from(Node node) -> std::vector<Move> {
  std::vector<Move> moves;
  for (const auto& [step, to, marks] : edges_from(graph_.state(node))) {
    moves.push_back(
        {step, nodes_.at(to), (marks & kBadStep) != 0 || is_bad(to)});
  }
  return moves;
}

std::vector<spec::Step<>> StateGraph::steps_to(Node node) const {
  std::vector<spec::Step<>> steps;
  for (const std::uint32_t label : graph_.path_to(node))
    steps.push_back(*steps_[label]);
  return steps;
}

}  // namespace mondex::props
