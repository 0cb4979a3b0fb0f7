#include "tools/contract/check/data_file.hpp"

#include <boost/algorithm/string.hpp>

namespace mondex::contract {
namespace {

/// Takes the whole line, in which spaces mean nothing.
std::string take_line(world::LineReader& in) {
  std::string line;
  while (!in.left().empty()) line += in.take("");
  return line;
}

/// The names in a text, between its brackets and commas.
std::vector<std::string> names_in(const std::string& text) {
  std::vector<std::string> names;
  boost::split(names, text, boost::is_any_of("[](),;"));
  std::erase(names, "");
  return names;
}

void read_transition(const world::LineReader& in, const std::string& line,
                     Machine& machine, const Machine::CheckLabel& check_label) {
  if (line[0] == '!') {
    in.fail(world::quoted(line.substr(0, line.find('('))) +
            " marks a necessary request; only permitted ones are composed");
  }
  const std::vector<std::string> names = names_in(line);
  if (names.size() != 3)
    in.fail(world::quoted(line) + " is not a transition like ([0],[!a],[1])");
  if (machine.edges.empty()) in.fail("'Initial state:' comes first");
  check_label(names[1]);
  machine.add_edge(names[0], names[1], names[2], in.line());
}

void read_heading(const world::LineReader& in, const std::string& line,
                  Machine& machine) {
  const std::size_t colon = std::min(line.find(':'), line.size() - 1);
  const std::string key = world::folded(line.substr(0, colon + 1));
  const std::string value = line.substr(colon + 1);
  const std::vector<std::string> names = names_in(value);
  if (key == "rank:") {
    if (value == "1") return;
    in.fail("rank " + world::quoted(value) +
            " is not 1; give each party in a file of its own");
  } else if (key == "initialstate:") {
    if (names.size() != 1 || !machine.edges.empty())
      in.fail("a file has one initial state");
    machine.state(names[0]);
  } else if (key == "finalstates:") {
    if (machine.edges.empty()) in.fail("'Initial state:' comes first");
    for (const std::string& name : names)
      machine.finals.insert(machine.mention(name, in.line()));
  } else if (key == "committedstates:") {
    if (!names.empty()) in.fail("committed states are not composed");
  } else if (key != "numberofstates:" &&
             (key != "transitions:" || !value.empty())) {
    in.fail("expected a heading or a transition but found " +
            world::quoted(in.text()));
  }
}

}  // namespace

bool is_data_file(std::string_view text) {
  world::LineReader in(text, "");
  const std::string line = in.next_line() ? world::folded(take_line(in)) : "";
  return line.starts_with("rank:") &&
         line.find_first_of("0123456789") == line.find(':') + 1;
}

void read_data_file(world::LineReader& in, Machine& machine,
                    const Machine::CheckLabel& check_label) {
  while (in.next_line()) {
    const std::string line = take_line(in);
    if (line[0] == '(' || line[0] == '!') {
      read_transition(in, line, machine, check_label);
    } else {
      read_heading(in, line, machine);
    }
  }
}

}  // namespace mondex::contract
