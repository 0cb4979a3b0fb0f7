// Follows every path through ordinary branching C++, by replay. The code runs
// again with its last untried decision flipped, until none is left.
#pragma once

#include <functional>
#include <vector>

namespace mondex::proofs {

class Decisions {
 public:
  struct Decision {
    bool side = false;
    bool forks = false;  ///< The other side is possible too.
  };

  /// Takes the next branch of this run. `is_possible` is asked about its sides
  /// only the first time that a run comes here.
  Decision next(const std::function<bool(bool side)>& is_possible) {
    if (depth_ == made_.size()) {
      const bool side = is_possible(true);
      made_.push_back({side, side && is_possible(false)});
    }
    return made_[depth_++];
  }

  /// How many branches this run has taken.
  [[nodiscard]] std::size_t depth() const { return depth_; }

  /// Prepares the next run, or returns false if every path has been taken.
  bool backtrack() {
    while (!made_.empty() && !(made_.back().side && made_.back().forks))
      made_.pop_back();
    if (made_.empty()) return false;
    made_.back().side = false;
    depth_ = 0;
    return true;
  }

 private:
  std::vector<Decision> made_;
  std::size_t depth_ = 0;
};

}  // namespace mondex::proofs
