// Chooses the way that a path goes, and forks it where it can go both ways.
#pragma once

#include "proofs/firmware/state.hpp"

namespace mondex::firmware {

/// A fork is a copy of the state as it stands, with the other answer on its
/// path. Each function throws NeedsNoProof if the path proves to be impossible.
class Brancher {
 public:
  Brancher(Setting& setting, State& state, std::vector<State>& forks)
      : setting_(setting), state_(state), forks_(forks) {}

  bool decide(Bit condition);
  /// Chooses one value of a term. The fork has all the others.
  std::uint32_t value_of(Bits bits);
  /// Checks the branches of any comparison of records that is under way.
  void end_comparison();

 private:
  bool branch(Bit condition);
  /// These return nothing if both sides may be taken.
  std::optional<bool> only_side_of(Bit condition);
  std::optional<bool> only_side_on(const Path& known, Bit condition);
  std::optional<bool> only_side_unless(Bit impossible, Bit condition);
  void shorten_path();
  void fork(Bit condition);
  void decide_order_of_records();

  Setting& setting_;
  State& state_;
  std::vector<State>& forks_;
};

}  // namespace mondex::firmware
