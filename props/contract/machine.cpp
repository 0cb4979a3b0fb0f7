#include "props/contract/machine.hpp"

#include <fmt/format.h>

#include "world/errors.hpp"

namespace mondex::props {
namespace {

std::vector<bool> reachable(const Machine& machine) {
  std::vector<bool> reached(machine.edges.size());
  reached[0] = true;
  for (std::vector<spec::contract::Id> todo{0}; !todo.empty();) {
    const auto from = todo.back();
    todo.pop_back();
    for (const Machine::Edge& edge : machine.edges[from]) {
      if (!reached[edge.to]) todo.push_back(edge.to);
      reached[edge.to] = true;
    }
  }
  return reached;
}

}  // namespace

spec::contract::Id Machine::state(std::string_view name) {
  const auto id = states.add(name);
  edges.resize(states.list().size());
  return id;
}

spec::contract::Id Machine::mention(world::LineReader& in) {
  const auto id = state(in.take("a state"));
  line_of_mention.emplace(id, in.line());
  return id;
}

void Machine::check_states(std::string_view file) const {
  const std::vector<bool> reached = reachable(*this);
  const auto require_reached = [&](const auto& lines, const char* otherwise) {
    for (const auto& [id, line] : lines) {
      if (reached[id]) continue;
      throw world::BadInput(fmt::format("{}:{}: {} the state {}", file, line,
                                        otherwise, world::quoted(states[id])));
    }
  };
  require_reached(line_of_edges, "no path from the initial state leads to");
  require_reached(line_of_mention, "no edge has");
}

void Machine::read_line(world::LineReader& in, const CheckLabel& check_label) {
  if (in.accept("initial") != edges.empty())
    in.fail("'initial STATE' comes first, and once");
  if (edges.empty()) {
    state(in.take("a state"));
    return;
  }
  if (in.accept("final")) {
    do finals.insert(mention(in));
    while (!in.left().empty());
    return;
  }
  std::string_view source = in.take("");
  if (source.ends_with(':')) {
    source.remove_suffix(1);
  } else if (!in.accept(":")) {
    in.fail("expected 'STATE:' and its edges, or 'final', but found " +
            world::quoted(source));
  }
  const auto from = state(source);
  while (!in.left().empty()) {
    const std::string_view edge = in.take("");
    const std::size_t arrow = edge.find('>');
    if (arrow == 0 || arrow >= edge.size() - 1) {
      in.fail(world::quoted(edge) +
              " is not an edge like step>target, with no spaces");
    }
    check_label(edge.substr(0, arrow));
    const auto to = state(edge.substr(arrow + 1));
    line_of_edges.emplace(from, in.line());
    edges[from].push_back({std::string(edge.substr(0, arrow)), to});
  }
}

}  // namespace mondex::props
