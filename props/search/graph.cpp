#include "props/search/graph.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace mondex::props {

/// The engine's states are 0, which leads to the roots, and each node plus 1.
class Graph::Recorder final : public Model {
 public:
  Recorder(Graph& graph, std::span<const State> roots, const Expand& expand)
      : graph_(graph), roots_(roots), expand_(expand) {}

  State initial() override { return 0; }

  Marks expand(State state, std::vector<State>& next,
               Tally& /*fired*/) override {
    const auto reach = [&](State to, Node parent, std::uint32_t label) {
      const auto [found, added] = numbers_.try_emplace(to, graph_.size());
      if (added) {
        graph_.nodes_.push_back({to, parent, label});
        next.push_back(graph_.size());
      }
      return found->second;
    };
    if (state == 0) {
      for (const State root : roots_) reach(root, graph_.size(), 0);
      return 0;
    }
    const auto from = static_cast<Node>(state - 1);
    const auto add = [&](State to, std::uint32_t label) {
      const Node target = reach(to, from, label);
      if (target != from) graph_.edges_.emplace_back(from, target);
    };
    if (!graph_.stop_ && expand_(graph_.state(from), add)) graph_.stop_ = from;
    return graph_.stop_ ? kBadState : 0;
  }

 private:
  Graph& graph_;
  std::span<const State> roots_;
  const Expand& expand_;
  std::unordered_map<State, Node> numbers_;
};

Graph::Graph(std::span<const State> roots, const Expand& expand,
             Budget budget) {
  budget.threads = 1;
  Recorder recorder(*this, roots, expand);
  const Search search(recorder, budget);
  const std::string& why = search.statistics().cut_off;
  if (!stop_ && !why.empty()) throw world::Inconclusive(why);
}

std::vector<std::uint32_t> Graph::path_to(Node node) const {
  std::vector<std::uint32_t> labels;
  for (; nodes_[node].parent != node; node = nodes_[node].parent)
    labels.push_back(nodes_[node].label);
  std::ranges::reverse(labels);
  return labels;
}

std::vector<bool> Graph::can_reach(
    const std::function<bool(Node)>& is_goal) const {
  // The sources of the edges into node n are sources[first[n]..first[n + 1]].
  std::vector<std::size_t> first(size() + 1);
  for (const auto& edge : edges_) ++first[edge.second];
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<Node> sources(edges_.size());
  for (const auto& [from, to] : edges_) sources[--first[to]] = from;

  std::vector<bool> can(size());
  std::vector<Node> todo;
  const auto mark = [&](Node node) {
    if (!can[node]) todo.push_back(node);
    can[node] = true;
  };
  for (Node node = 0; node < size(); ++node) {
    if (is_goal(node)) mark(node);
  }
  while (!todo.empty()) {
    const Node node = todo.back();
    todo.pop_back();
    for (std::size_t i = first[node]; i < first[node + 1]; ++i)
      mark(sources[i]);
  }
  return can;
}

}  // namespace mondex::props
