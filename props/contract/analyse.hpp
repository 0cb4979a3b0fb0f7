// Finds conflicting and superfluous clauses, with no model.
#pragma once

#include <string>

#include "props/search/search.hpp"
#include "spec/contract/contract.hpp"

namespace mondex::props {

/// An analysis tries each step with each value of the propositions and
/// permissions. There may be at most this many such combinations.
inline constexpr std::size_t kMaxInputs = 65536;

struct Conflict {
  std::vector<std::string> clauses;  ///< none of which can be left out
  std::vector<std::string> steps;    ///< a shortest log that leads to it
  std::string when;                  ///< the propositions that hold then
};

struct Need {
  std::string clause;
  bool superfluous = false;
  /// If it is superfluous, clauses that imply it. If not, a shortest log that
  /// keeps the others and fails it.
  std::vector<std::string> witness;
};

struct Analysis {
  std::vector<Conflict> conflicts;
  std::vector<Need> needs;
  std::string cut_off;  ///< why it is incomplete, if it is
};

Analysis analyse(spec::contract::Contract& contract, const Budget& budget);

}  // namespace mondex::props
