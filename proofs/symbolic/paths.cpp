#include "proofs/symbolic/paths.hpp"

#include <vector>

#include "proofs/smt/solver.hpp"

namespace mondex::proofs {
namespace {

constexpr std::size_t kMaxDecisions = 200;
constexpr std::size_t kMaxPaths = 1000;
constexpr double kPruningSeconds = 1;

class Recorder;
thread_local Recorder* recorder = nullptr;

class Recorder {
 public:
  Recorder(std::span<const Term> known, Paths& paths)
      : known_(known), paths_(paths) {
    recorder = this;
  }
  ~Recorder() { recorder = nullptr; }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  [[nodiscard]] Bool condition() const { return condition_; }

  bool decide(Bool test) {
    if (depth_ == decisions_.size()) decisions_.push_back(first_choice(test));
    const bool taken = decisions_[depth_++].taken;
    condition_ = all(condition_, taken ? test : !test);
    return taken;
  }

  void require(Safety safety, Bool needed) {
    Bool& goal = safety == Safety::no_wrap ? paths_.no_wrap : paths_.in_bounds;
    goal = all(goal, implies(condition_, needed));
  }

  /// Prepares the next run; false if every path has been taken.
  bool backtrack() {
    while (!decisions_.empty() && !decisions_.back().other_untried) {
      decisions_.pop_back();
    }
    if (decisions_.empty()) return false;
    decisions_.back() = {.taken = false, .other_untried = false};
    depth_ = 0;
    condition_ = true;
    return true;
  }

 private:
  struct Decision {
    bool taken;
    bool other_untried;
  };

  Decision first_choice(Bool test) {
    if (depth_ == kMaxDecisions) {
      throw world::Inconclusive(
          "the code makes more than 200 decisions on one path");
    }
    const bool taken = possible(test);
    return {.taken = taken, .other_untried = taken && possible(!test)};
  }

  bool possible(Bool test) {
    if (!solver_) solver_.emplace(known_, kPruningSeconds);
    return solver_->check(all(condition_, test)) != Answer::unsat;
  }

  std::span<const Term> known_;
  std::optional<Solver> solver_;  ///< Code that never branches needs none.
  Paths& paths_;
  std::vector<Decision> decisions_;
  std::size_t depth_ = 0;
  Bool condition_ = true;
};

/// Runs the code once for each path, and gives the result of whichever is
/// taken.
template <class Result>
Result merged(const std::function<Result()>& code, std::span<const Term> known,
              Paths& paths) {
  Recorder path(known, paths);
  Result result;
  for (std::size_t count = 0; count < kMaxPaths; ++count) {
    const Result here = code();
    result = count == 0 ? here : choose(path.condition(), here, result);
    paths.covered = any(paths.covered, path.condition());
    paths.conditions.push_back(path.condition());
    if (!path.backtrack()) return result;
  }
  throw world::Inconclusive("the code has more than 1000 paths");
}

}  // namespace

Bool::operator bool() const {
  if (term == term::truth(true)) return true;
  if (term == term::truth(false)) return false;
  if (recorder == nullptr) {
    throw std::logic_error("the specification branches on a symbolic value");
  }
  return recorder->decide(*this);
}

void require(Safety safety, Bool condition) {
  if (recorder != nullptr) {
    recorder->require(safety, condition);
  } else if (safety == Safety::no_wrap) {
    throw std::logic_error("the specification computes without wide()");
  }
}

Paths follow_paths(const std::function<spec::Effect<Symbolic>()>& code,
                   std::span<const Term> known) {
  Paths paths;
  paths.effect = merged(code, known, paths);
  return paths;
}

Bool truth_of(Symbolic /*domain*/, const std::function<Bool()>& test) {
  // With nothing taken as known, the paths leave out no case.
  Paths paths;
  const Bool result = merged(test, {}, paths);
  return all(result, paths.no_wrap, paths.in_bounds);
}

}  // namespace mondex::proofs
