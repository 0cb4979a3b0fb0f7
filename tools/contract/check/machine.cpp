#include "tools/contract/check/machine.hpp"

#include <fmt/format.h>

#include "world/errors.hpp"

namespace mondex::contract {
namespace {

std::vector<bool> reachable(const Machine& machine) {
  std::vector<bool> reached(machine.edges.size());
  reached[0] = true;
  for (std::vector<Id> todo{0}; !todo.empty();) {
    const auto from = todo.back();
    todo.pop_back();
    for (const Machine::Edge& edge : machine.edges[from]) {
      if (!reached[edge.to]) todo.push_back(edge.to);
      reached[edge.to] = true;
    }
  }
  return reached;
}

std::vector<bool> on_an_edge(const Machine& machine) {
  std::vector<bool> used(machine.edges.size());
  used[0] = true;
  for (Id from = 0; from < used.size(); ++from) {
    for (const Machine::Edge& edge : machine.edges[from])
      used[from] = used[edge.to] = true;
  }
  return used;
}

std::string_view unpunctuated(std::string_view word) {
  return word.substr(0, word.find_last_not_of(",;.") + 1);
}

}  // namespace

std::string_view take_name(world::LineReader& in, std::string_view what) {
  has_more_names(in);
  const std::string_view name = unpunctuated(in.take(what));
  has_more_names(in);
  return name;
}

bool has_more_names(world::LineReader& in) {
  while (!in.left().empty() && unpunctuated(in.left()[0]).empty()) in.take("");
  return !in.left().empty();
}

Id Machine::state(std::string_view name) {
  const auto id = states.add(name);
  edges.resize(states.list().size());
  return id;
}

Id Machine::mention(std::string_view name, std::size_t line) {
  const auto id = state(name);
  line_of_mention.emplace(id, line);
  return id;
}

void Machine::add_edge(std::string_view from, std::string_view label,
                       std::string_view to, std::size_t line) {
  const auto source = state(from);
  const auto target = state(to);
  line_of_edges.emplace(source, line);
  edges[source].push_back({std::string(label), target});
}

std::vector<std::string> Machine::dead_ends() const {
  std::vector<std::string> lines;
  for (Id id = 0; id < edges.size(); ++id) {
    if (!edges[id].empty() || finals.contains(id)) continue;
    lines.push_back(fmt::format("the state {} is not final and has no edge",
                                world::quoted(states[id])));
  }
  return lines;
}

void Machine::check_states(std::string_view file, bool all_reachable) const {
  const std::vector<bool> reached =
      all_reachable ? reachable(*this) : on_an_edge(*this);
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
    state(take_name(in, "a state"));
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
  source = unpunctuated(source);
  state(source);
  while (has_more_names(in)) {
    const std::string_view edge = take_name(in, "");
    const std::size_t arrow = edge.find('>');
    // A state such as <0,1> may end with a second arrow.
    if (arrow == 0 || arrow >= edge.size() - 1 ||
        edge.find('>', arrow + 1) < edge.size() - 1) {
      in.fail(world::quoted(edge) +
              " is not an edge like step>target, with no spaces");
    }
    check_label(edge.substr(0, arrow));
    add_edge(source, edge.substr(0, arrow), edge.substr(arrow + 1), in.line());
  }
}

}  // namespace mondex::contract
