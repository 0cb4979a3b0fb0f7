// Asks whether what a call gives out can tell anything of a tag.
//
// A card's own command may answer anything, so no claim fixes its answer. The
// claim is instead that two runs give the same answer if they agree on all that
// is public: the command, the fields of the purse, and how the storage fails.
// All else may hold a tag, be it a slot, the stack or a caller's register.
#pragma once

#include "proofs/firmware/state.hpp"

namespace mondex::firmware {

/// What a path gives out. It has the same widths on each.
using Output = std::function<std::vector<Bits>(const State&)>;

struct Leak {
  /// These hold of two runs that differ only in secrets, and in their output.
  /// The first run has the symbols of the paths.
  Path conditions;
  /// The secrets on which the output seems to depend.
  std::vector<Bits> secrets;
};

/// `ends` are all the paths of one case. Returns nothing if it is plain that
/// there is no leak, and otherwise Z3 must say.
std::optional<Leak> possible_leak(const std::vector<State>& ends,
                                  const Output& output,
                                  const std::function<bool(Bits)>& is_public,
                                  Unknowns& unknowns);

}  // namespace mondex::firmware
