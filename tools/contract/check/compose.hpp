// Composes contract automata and finds their orchestration.
#pragma once

#include "props/search/search.hpp"
#include "tools/contract/check/automata.hpp"

namespace mondex::contract {

inline constexpr std::uint64_t kMaxComposedStates = 200'000;

struct Orchestration {
  struct Move {
    std::size_t from = 0;
    std::size_t to = 0;
    std::string action;
    std::string offerer;
    std::string requester;  ///< empty for an offer that nobody takes
    bool is_internal = false;

    [[nodiscard]] std::string text() const;
  };

  /// Whether each state is final. State 0 is the initial one; with no states
  /// the automata are incompatible.
  std::vector<bool> finals;
  std::vector<Move> moves;

  // If they are incompatible: a run, and who is left wanting what at its end.
  std::vector<std::string> run;
  std::vector<std::string> unfinished;
};

/// `strong` agreement lets no offer go untaken either. Throws Inconclusive.
Orchestration orchestrate(const std::vector<Automaton>& automata, bool strong,
                          props::Budget budget);

}  // namespace mondex::contract
