#include "tools/contract/check/data_file.hpp"

#include <boost/algorithm/string.hpp>

namespace mondex::contract {
namespace {

std::string without_spaces(std::string text) {
  std::erase_if(text, boost::is_space());
  return text;
}

/// The names in a text, between its brackets and commas. Spaces count only
/// inside a name.
std::vector<std::string> names_in(const std::string& text) {
  std::vector<std::string> names;
  boost::split(names, text, boost::is_any_of("[](),;"));
  for (std::string& name : names) boost::trim(name);
  std::erase(names, "");
  return names;
}

/// An addressed label, `from_to@!a`, matches only one with the same address. So
/// the address becomes part of the action.
std::string plain_label(const std::string& label) {
  const std::size_t sign = label.find_first_of("!?");
  if (sign == std::string::npos) return label;
  const std::string address = label.substr(0, sign);
  if (!address.empty() && !address.ends_with('@')) return label;
  return label[sign] + address + boost::trim_copy(label.substr(sign + 1));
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
  const std::string label = plain_label(names[1]);
  if (!is_internal(label)) check_label(label);
  machine.add_edge(names[0], label, names[2], in.line());
}

void read_heading(const world::LineReader& in, const std::string& line,
                  Machine& machine) {
  const std::size_t colon = std::min(line.find(':'), line.size() - 1);
  const std::string key =
      world::folded(without_spaces(line.substr(0, colon + 1)));
  const std::string value = boost::trim_copy(line.substr(colon + 1));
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
  const std::string line =
      in.next_line() ? world::folded(without_spaces(in.text())) : "";
  return line.starts_with("rank:") &&
         line.find_first_of("0123456789") == line.find(':') + 1;
}

void read_data_file(world::LineReader& in, Machine& machine,
                    const Machine::CheckLabel& check_label) {
  while (in.next_line()) {
    const std::string line(in.take_rest());
    if (line[0] == '(' || line[0] == '!') {
      read_transition(in, line, machine, check_label);
    } else {
      read_heading(in, line, machine);
    }
  }
}

}  // namespace mondex::contract
