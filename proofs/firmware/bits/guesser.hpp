// Looks for a solution without Z3, by mending one false condition at a time, as
// in Niemetz, Preiner and Biere's propagation-based local search. Most
// questions about a branch have easy solutions, and this finds them a hundred
// times sooner. A wrong guess can add a path or lose one, but cannot make a
// proof: only Z3 says that a claim holds, or that the paths leave out no input.
#pragma once

#include <random>

#include "proofs/firmware/bits/bits.hpp"

namespace mondex::firmware {

/// A value for each of some symbols.
using Values = std::vector<std::pair<Bits, std::uint32_t>>;

class Guesser {
 public:
  struct Guess {
    bool solved = false;
    Values values;
    /// If it is not solved, the conditions that kept becoming false.
    std::vector<Bit> stubborn;
  };

  /// Each condition must be a term.
  Guess guess(std::span<const Bit> conditions);
  /// The next guess begins from these.
  void remember(const Values& values);

 private:
  std::unordered_map<std::uint32_t, std::uint32_t> last_values_;
  std::minstd_rand dice_;
};

}  // namespace mondex::firmware
