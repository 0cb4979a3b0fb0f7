// Finds conflicting, impossible and superfluous clauses, with no model.
#pragma once

#include <string>

#include "tools/contract/language/contract.hpp"

namespace mondex::contract {

using Lines = std::vector<std::string>;

struct Conflict {
  Lines clauses;     ///< none of which can be left out
  Lines steps;       ///< a log that leads to it
  std::string when;  ///< the propositions that hold then
};

/// A permission or a diamond that is false after some steps of a log.
struct Denial {
  std::string what;
  std::size_t after = 0;
};

struct Need {
  std::string clause;
  bool superfluous = false;
  Lines beside;  ///< If it is superfluous, these clauses imply it.
  /// If it is not, this log keeps the others and fails it, given the denials.
  Lines steps;
  std::vector<Denial> denials;
};

struct Analysis {
  std::vector<Conflict> conflicts;
  /// Each is a least set of clauses that no run keeps. They share no clause.
  std::vector<Lines> impossible;
  /// Anything follows from impossible clauses, so this leaves them out. It then
  /// calls no clause needed, since no run can keep all the others.
  std::vector<Need> needs;
  std::string cut_off;  ///< why it is incomplete, if it is
};

/// It heeds world/stop.hpp.
Analysis analyse(Contract& contract);

}  // namespace mondex::contract
