#include "proofs/symbolic/paths.hpp"

#include <vector>

#include "proofs/decisions.hpp"
#include "proofs/smt/solver.hpp"
#include "world/stop.hpp"

namespace mondex::proofs {
namespace {

using world::Inconclusive;

constexpr std::size_t kMaxDecisions = 200;
constexpr std::size_t kMaxPaths = 1000;
constexpr double kPruningSeconds = 1;

class Recorder;
thread_local Recorder* recorder = nullptr;

/// It joins terms without `all` and `any`, which would note them as the code's.
class Recorder {
 public:
  Recorder(std::span<const Term> known, Deadline deadline, Followed& paths)
      : known_(known), deadline_(deadline), paths_(paths) {
    recorder = this;
  }
  ~Recorder() { recorder = nullptr; }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  bool decide(Bool test) {
    if (decisions_.depth() == kMaxDecisions)
      throw Inconclusive("the code makes more than 200 decisions on one path");
    const auto on_side = [&](bool side) {
      return both(condition_, term::signed_as(side, test.term));
    };
    const auto is_possible = [&](bool side) { return possible(on_side(side)); };
    const bool side = decisions_.next(is_possible).side;
    condition_ = on_side(side);
    events_.push_back({test.term, side});
    return side;
  }

  void require(Safety safety, Term needed) {
    Bool& goal = safety == Safety::no_wrap ? paths_.no_wrap : paths_.in_bounds;
    goal = both(goal, term::implication(condition_.term, needed));
    events_.push_back({needed});
  }

  void note(Term truth) { truths_.push_back(truth); }

  /// Adds the path that has just ended, and returns its condition.
  Bool end_path() {
    paths_.covered = Bool(
        term::disjunction(std::array{paths_.covered.term, condition_.term}));
    paths_.conditions.push_back(condition_);
    paths_.truths.push_back(std::exchange(truths_, {}));
    paths_.events.push_back(std::exchange(events_, {}));
    return std::exchange(condition_, true);
  }

  bool backtrack() { return decisions_.backtrack(); }

 private:
  static Bool both(Bool a, Term b) {
    return Bool(term::conjunction(std::array{a.term, b}));
  }

  bool possible(Bool condition) {
    if (world::must_stop()) throw Inconclusive(world::stop_reason);
    if (std::chrono::steady_clock::now() > deadline_)
      throw Inconclusive("the time ran out; try a longer --timeout");
    if (!solver_) solver_.emplace(known_, kPruningSeconds);
    return solver_->check(condition) != Answer::unsat;
  }

  std::span<const Term> known_;
  Deadline deadline_;
  std::optional<Solver> solver_;  ///< Code that never branches needs none.
  Followed& paths_;
  Decisions decisions_;
  Bool condition_ = true;
  std::vector<Term> truths_;
  std::vector<Event> events_;
};

/// Runs the code once for each path, and gives the result of whichever is
/// taken.
template <class Result>
Result merged(const std::function<Result()>& code, Recorder&& paths) {
  Result result;
  for (std::size_t count = 0; count < kMaxPaths; ++count) {
    const Result here = code();
    const Bool condition = paths.end_path();
    result = count == 0 ? here : choose(condition, here, result);
    if (!paths.backtrack()) return result;
  }
  throw Inconclusive("the code has more than 1000 paths");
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
    recorder->require(safety, condition.term);
  } else if (safety == Safety::no_wrap) {
    throw std::logic_error("the specification computes without wide()");
  }
}

Bool noted(Term truth) {
  if (recorder != nullptr) recorder->note(truth);
  return Bool(truth);
}

bool is_false(Bool a) {
  if (recorder != nullptr) return !static_cast<bool>(a);
  return a.term == term::truth(false);
}

// The bound is low enough for the sum of two such numbers to fit as well.
Term within_wide(Term number) {
  if (recorder == nullptr) return number;
  const Term most = term::wide_number(spec::Wide{1} << 125U);
  const Term least = term::difference(term::number(0), most);
  recorder->require(Safety::no_wrap, term::at_most(least, number));
  recorder->require(Safety::no_wrap, term::at_most(number, most));
  return number;
}

Paths follow_paths(const std::function<spec::Effect<Symbolic>()>& code,
                   std::span<const Term> known, Deadline deadline) {
  Paths paths;
  paths.effect = merged(code, Recorder(known, deadline, paths));
  return paths;
}

Truth follow_test(const std::function<Bool()>& test) {
  Truth truth;
  truth.result = merged(test, Recorder({}, Deadline::max(), truth));
  return truth;
}

Bool truth_of(Symbolic /*domain*/, const std::function<Bool()>& test) {
  const Truth truth = follow_test(test);
  return all(truth.result, truth.no_wrap, truth.in_bounds);
}

}  // namespace mondex::proofs
