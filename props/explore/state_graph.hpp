// Every state and step of a small concrete world, kept so that it can be shown.
#pragma once

#include <span>
#include <vector>

#include "props/explore/concrete_checks.hpp"
#include "props/explore/concrete_model.hpp"
#include "props/search/graph.hpp"

namespace mondex::props {

/// Node 0 is the first state. The world goes on past a broken invariant, so
/// that its harm can be seen, and ends where harm has been done.
class StateGraph {
 public:
  using Node = Graph::Node;

  struct Move {
    const spec::Step<>* step = nullptr;
    Node to = 0;
    bool does_harm = false;
  };

  /// Throws Inconclusive if it has more states than the budget allows.
  StateGraph(const spec::Protocol<>& protocol, const world::Bounds& bounds,
             const Budget& budget);

  [[nodiscard]] Node size() const { return graph_.size(); }
  [[nodiscard]] PackedView world(Node node) const {
    return model_.view(graph_.state(node));
  }
  [[nodiscard]] spec::abstract::Totals<spec::Wide> totals(Node node) const {
    return totals_in_ledger(world(node));
  }
  /// The steps that lead to another state, in a fixed order.
  std::vector<Move> moves_from(Node node);
  /// A shortest run from the first state.
  [[nodiscard]] std::vector<spec::Step<>> steps_to(Node node) const;

 private:
  Graph search(const Budget& budget);
  bool is_bad(State state);
  std::vector<Edge> edges_from(State state);

  ConcreteModel model_;
  std::unordered_map<State, bool> bad_;
  /// An edge's label in the graph is its step's place here.
  std::vector<const spec::Step<>*> steps_;
  Graph graph_;
  std::unordered_map<State, Node> nodes_;
};

}  // namespace mondex::props
