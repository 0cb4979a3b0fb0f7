// Reads contract automata, whose labels are offers `!a` and requests `?a`.
#pragma once

#include "tools/contract/check/machine.hpp"

namespace mondex::contract {

inline constexpr std::size_t kMaxAutomata = 32;

struct Automaton {
  std::string name;
  Machine machine;
};

/// Adds those of one file. Throws BadInput: "file:line: cause".
void read_automata(std::string_view text, std::string_view file,
                   std::vector<Automaton>& automata);

/// What looks like a slip in them, although it has a meaning.
std::vector<std::string> notes_on(const std::vector<Automaton>& automata);

}  // namespace mondex::contract
