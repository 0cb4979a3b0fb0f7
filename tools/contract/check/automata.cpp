#include "tools/contract/check/automata.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "tools/contract/check/data_file.hpp"

namespace mondex::contract {
namespace {

constexpr std::size_t kMaxNameBytes = 200;

/// Each move has a copy of its names, so long ones would fill the memory.
void check_length(const world::LineReader& in, std::string_view name) {
  if (name.size() > kMaxNameBytes) in.fail("a name has at most 200 bytes");
}

void check_label(const world::LineReader& in, std::string_view label) {
  check_length(in, label.substr(1));
  if (label.size() < 2 || (label[0] != '!' && label[0] != '?'))
    in.fail(world::quoted(label) + " is neither an offer !a nor a request ?a");
  if (label.find_first_of("!?", 1) < label.size() - 1)
    in.fail(world::quoted(label) + " is two moves; put a space between them");
  if (label.find_last_of("-=,;") == label.size() - 1)
    in.fail(world::quoted(label) + " ends in a sign; an edge is like !a>next");
}

void read_chain(world::LineReader& in, Machine& machine) {
  Id at = machine.state("0");
  while (has_more_names(in)) {
    const std::string_view label = take_name(in, "");
    check_label(in, label);
    if (label.find('>') != std::string_view::npos)
      in.fail("edges come after 'automaton NAME'");
    const Id next = machine.state(std::to_string(at + 1));
    machine.edges[at].push_back({std::string(label), next});
    at = next;
  }
  machine.finals = {at};
}

/// Does a line `NAME: ...` begin a new one-line automaton? If NAME is a state
/// of the automaton being read, the line is taken as edges that lack their
/// targets, so that the mistake is reported.
bool ends_block(const world::LineReader& in, const Machine& block) {
  const std::string_view first = in.left()[0];
  return in.left().size() > 1 && in.text().find('>') == std::string::npos &&
         !block.states.find(first.substr(0, first.size() - 1));
}

Machine& add_automaton(const world::LineReader& in, std::string_view name,
                       std::vector<Automaton>& automata) {
  check_length(in, name);
  if (automata.size() == kMaxAutomata)
    in.fail("there are more than 32 automata");
  if (std::ranges::count(automata, name, &Automaton::name) != 0)
    in.fail(world::quoted(name) + " is defined twice");
  return automata.emplace_back(Automaton{std::string(name)}).machine;
}

void read_our_format(world::LineReader& in, std::vector<Automaton>& automata) {
  bool in_block = false;
  while (in.next_line()) {
    const std::string_view first = in.left()[0];
    const bool chain = first.ends_with(':') &&
                       (!in_block || ends_block(in, automata.back().machine));
    if (in.accept("automaton")) {
      add_automaton(in, take_name(in, "a name"), automata);
      in_block = true;
    } else if (chain) {
      const std::string_view name = in.take("").substr(0, first.size() - 1);
      read_chain(in, add_automaton(in, name, automata));
      in_block = false;
    } else if (in_block) {
      automata.back().machine.read_line(
          in, [&](auto label) { check_label(in, label); });
    } else {
      in.fail("expected 'NAME: moves...' or 'automaton NAME' but found " +
              world::quoted(first));
    }
  }
}

/// The same file may be given twice, for two parties that behave alike.
std::string party_name(std::string_view file,
                       const std::vector<Automaton>& automata) {
  const std::string stem = std::filesystem::path(file).stem();
  const bool taken = std::ranges::count(automata, stem, &Automaton::name) != 0;
  return taken ? fmt::format("{}#{}", stem, automata.size() + 1) : stem;
}

}  // namespace

void read_automata(std::string_view text, std::string_view file,
                   std::vector<Automaton>& automata) {
  const bool is_data = is_data_file(text);
  world::LineReader in(text, file, is_data);
  const std::size_t earlier = automata.size();
  if (is_data) {
    read_data_file(in, add_automaton(in, party_name(file, automata), automata),
                   [&](auto label) { check_label(in, label); });
  } else {
    read_our_format(in, automata);
  }
  for (const Automaton& each : std::span(automata).subspan(earlier)) {
    if (each.machine.finals.empty())
      in.fail(world::quoted(each.name) + " has no final state");
    // The tools that write .data files leave unreachable states in them.
    each.machine.check_states(file, !is_data);
  }
  if (automata.size() == earlier) in.fail("there is no automaton");
}

std::vector<std::string> notes_on(const std::vector<Automaton>& automata) {
  std::vector<std::string> notes;
  std::set<std::string> labels;
  for (const auto& [name, machine] : automata) {
    for (const std::string& line : machine.dead_ends())
      notes.push_back(fmt::format("in {}, {}", name, line));
    for (const auto& edges : machine.edges) {
      for (const Machine::Edge& edge : edges) labels.insert(edge.label);
    }
  }
  for (const std::string& label : labels) {
    if (label[0] == '?' && !labels.contains('!' + label.substr(1)))
      notes.push_back("nobody offers " + world::quoted(label.substr(1)));
  }
  return notes;
}

}  // namespace mondex::contract
