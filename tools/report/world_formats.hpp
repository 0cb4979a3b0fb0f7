// The ways to write a whole small world. docs/exploring.md describes each.
#pragma once

#include <string>

#include "props/explore/state_graph.hpp"

namespace mondex::formats {

struct SmallWorld {
  const spec::Protocol<>& protocol;
  const world::Bounds& bounds;
  props::StateGraph& graph;
  std::string variant;
  std::string change;  ///< What the variant changes.
  std::string replay_command;
};

/// A page on which to play the terminal.
std::string playable_page(const SmallWorld& small);

/// The graph, for Graphviz.
std::string dot_graph(const SmallWorld& small);

}  // namespace mondex::formats
