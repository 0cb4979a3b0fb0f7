// The ways to write a whole small world. docs/exploring.md describes each.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "props/explore/state_graph.hpp"

namespace mondex::formats {

struct SmallWorld {
  const spec::Protocol<>& protocol;
  const world::Bounds& bounds;
  props::StateGraph& graph;
};

/// A page on which to play the terminal. `variant` is what `about_variant`
/// gives, with the command that replays a run as `replay`.
std::string playable_page(const SmallWorld& small,
                          const nlohmann::ordered_json& variant);

/// The graph, for Graphviz.
std::string dot_graph(const SmallWorld& small, const std::string& variant);

}  // namespace mondex::formats
