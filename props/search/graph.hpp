// A search that keeps its edges, for questions that look backward.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "props/search/search.hpp"

namespace mondex::props {

/// Nodes are numbered in breadth-first order, the roots first. So the first
/// node with any property is a nearest one.
class Graph {
 public:
  using Node = std::uint32_t;
  /// `label` is the caller's own number for an edge.
  using AddEdge = std::function<void(State to, std::uint32_t label)>;
  /// Adds a state's edges, and returns true to end the search there.
  using Expand = std::function<bool(State, const AddEdge&)>;

  /// Throws Inconclusive if the search is cut off.
  Graph(std::span<const State> roots, const Expand& expand, Budget budget);

  [[nodiscard]] Node size() const { return static_cast<Node>(nodes_.size()); }
  [[nodiscard]] State state(Node node) const { return nodes_[node].state; }
  /// Where `expand` ended the search, if it did.
  [[nodiscard]] std::optional<Node> stop() const { return stop_; }

  /// The labels along a shortest path from a root.
  [[nodiscard]] std::vector<std::uint32_t> path_to(Node node) const;
  /// Says of each node whether it has a path to a node that is a goal.
  [[nodiscard]] std::vector<bool> can_reach(
      const std::function<bool(Node)>& is_goal) const;

 private:
  class Recorder;
  struct Entry {
    State state;
    Node parent;  ///< a root is its own
    std::uint32_t label;
  };

  std::vector<Entry> nodes_;
  std::vector<std::pair<Node, Node>> edges_;
  std::optional<Node> stop_;
};

}  // namespace mondex::props
