#include "props/contract/machine.hpp"

#include <fmt/format.h>

#include "world/verdict.hpp"

namespace mondex::props {

spec::contract::Id Machine::state(std::string_view name) {
  const auto id = states.add(name);
  edges.resize(states.list().size());
  return id;
}

spec::contract::Id Machine::mention(world::Tokens& in) {
  const auto id = state(in.take("a state"));
  line_of_mention.emplace(id, in.line());
  return id;
}

void Machine::check_mentions(std::string_view file) const {
  std::vector<bool> entered(edges.size());
  for (const auto& list : edges) {
    for (const Edge& edge : list) entered[edge.to] = true;
  }
  for (const auto& [id, line] : line_of_mention) {
    if (id == 0 || entered[id] || !edges[id].empty()) continue;
    throw world::BadInput(fmt::format("{}:{}: no edge has the state {}", file,
                                      line, world::quoted(states[id])));
  }
}

void Machine::read_line(world::Tokens& in, const CheckLabel& check_label) {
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
    edges[from].push_back({std::string(edge.substr(0, arrow)), to});
  }
}

}  // namespace mondex::props
