#include <fmt/format.h>

#include "tools/report/world_formats.hpp"

namespace mondex::formats {
namespace {

/// Graphviz gives a meaning to backslashes, quotes and HTML's entities.
std::string dot_text(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (c == '\\' || c == '"') safe += '\\';
    safe += c == '&' ? "&amp;" : std::string(1, c < ' ' && c >= 0 ? ' ' : c);
  }
  return safe;
}

std::string dot_node(const SmallWorld& small, const world::Labels& labels,
                     props::StateGraph::Node node) {
  const props::PackedView world = small.graph.world(node);
  std::string label;
  for (Native::Name name = 1; name <= world.purses; ++name) {
    label += fmt::format("{}: {}\\l", labels.text(name),
                         dot_text(labels.text(world.purse(name))));
  }
  const auto [in_purses, in_transit, lost] = small.graph.totals(node);
  return fmt::format(
      "  {} [label=\"{}in purses {}, in transit {}, lost {}\\l\"{}];\n", node,
      label, in_purses, in_transit, lost, node == 0 ? ", penwidth=3" : "");
}

}  // namespace

std::string dot_graph(const SmallWorld& small, const std::string& variant) {
  const auto labels =
      world::Labels::stock(small.bounds.purses, small.protocol.table);
  std::string text = fmt::format(
      "digraph mondex {{\n  label=\"{}{}\";\n  node [shape=box];\n",
      variant.empty() ? "" : dot_text(variant) + ": ", small.bounds.flags());
  for (props::StateGraph::Node node = 0; node < small.graph.size(); ++node) {
    text += dot_node(small, labels, node);
    for (const auto& [step, to, does_harm] : small.graph.moves_from(node)) {
      text += fmt::format("  {} -> {} [label=\"{}\"{}];\n", node, to,
                          dot_text(labels.text(*step)),
                          does_harm ? ", color=red, fontcolor=red" : "");
    }
  }
  return text + "}\n";
}

}  // namespace mondex::formats
