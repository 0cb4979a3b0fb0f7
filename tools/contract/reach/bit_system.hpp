// A deterministic machine whose state and inputs are truth values.
#pragma once

#include "tools/contract/reach/sat_solver.hpp"

namespace mondex::contract {

/// A goal is a formula of the bits, and of the inputs at the end of a run.
struct BitSystem {
  struct Bit {
    Term symbol;
    bool at_first;
    Term next;  ///< a formula of the bits and the inputs
  };
  struct Input {
    Term symbol;
    bool plain = false;  ///< the value that is easier to read in a run
  };

  std::vector<Bit> bits;
  std::vector<Input>
      inputs;    ///< Those that matter most to a reader come first.
  Term goes_on;  ///< a symbol that is true while a step follows
  /// What the inputs always obey, whatever the bits. Some inputs must.
  std::vector<Term> rules;
  std::vector<Term> hidden;  ///< any further symbols of the rules
};

}  // namespace mondex::contract
