// Says whether any run of a system of bits reaches a goal. A run is quickest to
// find by trying each length, and that there is none must be proved by Frames.
// The two take turns, with twice the effort each time.
#pragma once

#include <memory>

#include "tools/contract/reach/frames.hpp"

namespace mondex::contract {

/// The bits and inputs that are true before each step, and at the end.
using Run = std::vector<Values>;

/// Its functions throw Inconclusive.
class Reachability {
 public:
  explicit Reachability(BitSystem system);

  bool reaches(Term goal) { return length_of_run(goal, 0).has_value(); }
  /// The run has plain inputs wherever that is cheap to arrange, and is a
  /// shortest one unless that is hard to show. The caller may know that none
  /// has fewer steps than `at_least`.
  std::optional<Run> run_to(Term goal, std::size_t at_least = 0);

 private:
  std::optional<std::size_t> length_of_run(Term goal, std::size_t at_least);
  void unroll(std::size_t steps);
  std::vector<Term> require(Term goal, std::size_t steps);
  void make_plain(std::vector<Term> given, std::size_t steps);

  BitSystem system_;
  Frames frames_;
  /// The bits, the inputs, `goes_on`, and the hidden symbols.
  std::vector<Term> symbols_;
  std::vector<std::vector<Term>> copies_;  ///< of those, after each step
  std::unique_ptr<SatSolver> unrolled_;
  /// The most steps that a goal has needed. The next may well need as many.
  std::size_t longest_ = 0;
};

}  // namespace mondex::contract
