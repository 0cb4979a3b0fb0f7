// Z3 finds one input for each aim: a path, a side of a truth that the code
// computes, or an input that equals one of the file's literals. Z3 chooses
// zeros, on which most mistakes agree, so a random walk goes on from there.
#include "proofs/symbolic/comparison.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <random>

#include "proofs/smt/solver.hpp"
#include "proofs/symbolic/evaluator.hpp"
#include "world/stop.hpp"

namespace mondex::proofs {
namespace {

static_assert(std::endian::native == std::endian::little,
              "a word is copied from its lowest bytes");

constexpr double kSecondsForAnAim = 20;
constexpr int kStepsFromAPath = 1000;
constexpr int kStepsFromAnAim = 100;

class Comparison {
 public:
  Comparison(const InBothDomains& code, const std::set<std::uint64_t>& literals)
      : code_(code), literals_(literals.begin(), literals.end()) {
    for (const Twin& each : code.inputs) {
      if (term::operator_of(each.symbolic) == term::Operator::other)
        inputs_.push_back({each, values_.add(each.symbolic)});
    }
    for (const Twin& each : code.expected)
      expected_.push_back({each, values_.add(each.symbolic)});
    solver_.assume(code.meaningful);
    std::set<Term> seen;
    for (std::size_t i = 0; i < code.paths.truths.size(); ++i) {
      for (const Term each : own_truths(i)) add_constants(each, seen);
    }
  }

  bool finds_difference() {
    for (std::size_t i = 0; i < code_.paths.conditions.size() && !found_; ++i) {
      const Bool path = code_.paths.conditions[i];
      if (!aim_at(path, kStepsFromAPath)) continue;
      aim_at_literals(path);
      for (const Term truth : own_truths(i)) aim_at_sides(path, truth);
    }
    return found_;
  }

 private:
  struct Word : Twin {
    Evaluator::Place place = 0;
  };
  using Values = std::vector<std::uint64_t>;

  /// The compiler works out a constant such as `100 * kPound`, which is then in
  /// the terms and not in the text.
  void add_constants(Term whole, std::set<Term>& seen) {
    if (!seen.insert(whole).second) return;
    for (const Term each : term::arguments(whole)) add_constants(each, seen);
    if (term::operator_of(whole) != term::Operator::number) return;
    const auto value = static_cast<std::uint64_t>(term::value_of(whole));
    if (value != UINT32_MAX && value != UINT64_MAX &&
        std::ranges::count(literals_, value) == 0)
      literals_.push_back(value);
  }

  [[nodiscard]] std::vector<Term> own_truths(std::size_t path) const {
    std::set<Term> seen = code_.usual;
    std::vector<Term> own = code_.paths.truths[path];
    std::erase_if(own, [&](Term each) { return !seen.insert(each).second; });
    return own;
  }

  void aim_at_sides(Bool path, Term truth) {
    aim_at(all(path, Bool(truth)), kStepsFromAnAim);
    aim_at(all(path, !Bool(truth)), kStepsFromAnAim);
    const term::Operator what = term::operator_of(truth);
    if (what != term::Operator::less && what != term::Operator::at_most) return;
    const std::vector<Term> sides = term::arguments(truth);
    aim_at(all(path, Bool(term::equal(sides[0], sides[1]))), kStepsFromAnAim);
  }

  /// Most inputs can take a literal just as they stand, and need no query. The
  /// walk tries small numbers anyway.
  void aim_at_literals(Bool path) {
    for (const std::uint64_t literal : literals_) {
      for (std::size_t i = 0; i < inputs_.size() && literal > kLogSlots; ++i) {
        if (fitted(i, literal) != literal) continue;
        const Values before = now_;
        const bool stays = try_value(i, literal, true, values_.add(path.term));
        if (!stays) aim_at(all(path, Int(inputs_[i].symbolic) == literal), 10);
        if (!stays || dice_() % 2 == 0) now_ = before;
      }
    }
  }

  /// Returns whether some input meets the aim.
  bool aim_at(Bool aim, int steps) {
    if (found_) return false;
    if (world::must_stop()) throw world::Inconclusive(world::stop_reason);
    const Answer answer = solver_.check(aim);
    if (answer == Answer::unsat) return false;
    if (answer == Answer::unknown)
      throw world::Inconclusive("Z3 found no input for one of its branches");
    const Solution solution = solver_.solution();
    now_.clear();
    for (const Word& each : inputs_)
      now_.push_back(solution.word(each.symbolic));
    const Evaluator::Place before = values_.size();
    const Evaluator::Place goal = values_.add(aim.term);
    if (!compare(now_) || values_[goal] == 0)
      throw std::logic_error("Z3 and the evaluator disagree about a term");
    for (int step = 0; step < steps && !inputs_.empty(); ++step) {
      const std::size_t input = dice_() % inputs_.size();
      const std::uint64_t value = any_value();
      try_value(input, value, dice_() % 2 == 0, goal);
    }
    values_.shrink_to(before);
    return true;
  }

  std::uint64_t any_value() {
    const std::uint64_t roll = dice_();
    const std::uint64_t literal =
        literals_.empty() ? 0 : literals_[roll % literals_.size()];
    switch (dice_() % 8) {
      case 0: return roll >> dice_() % 64;
      case 1: return UINT64_MAX - roll % 4;
      case 2: return now_[roll % now_.size()];
      case 3: return literal + dice_() % 3 - 1;
      case 4:
      case 5: return literal;
      default: return roll % (kLogSlots + 1);
    }
  }

  [[nodiscard]] std::uint64_t fitted(std::size_t input,
                                     std::uint64_t value) const {
    return value & UINT64_MAX >> (64 - 8 * inputs_[input].size);
  }

  /// Compares the domains with one input changed, and keeps the change if the
  /// goal still holds. Inputs that the code compares with it, and that equal
  /// it, can change along with it.
  bool try_value(std::size_t input, std::uint64_t value, bool along,
                 Evaluator::Place goal) {
    Values next = now_;
    for (const std::size_t each : along ? equal_to(input) : std::set{input})
      next[each] = fitted(each, value);
    const bool stays = compare(next) && values_[goal] != 0;
    if (stays) now_ = next;
    return stays;
  }

  [[nodiscard]] std::set<std::size_t> equal_to(std::size_t input) const {
    std::set<std::size_t> group{input};
    const auto input_at = [&](Evaluator::Place place) {
      return static_cast<std::size_t>(
          std::ranges::find(inputs_, place, &Word::place) - inputs_.begin());
    };
    for (const auto& [a, b] : values_.equations()) {
      const Evaluator::Place own = inputs_[input].place;
      if (a != own && b != own) continue;
      const std::size_t other = input_at(a == own ? b : a);
      if (now_.at(other) == now_[input]) group.insert(other);
    }
    return group;
  }

  /// Returns false if the proof says nothing of these inputs. Natively they
  /// could even crash.
  bool compare(const Values& given) {
    if (found_) return false;
    for (std::size_t i = 0; i < given.size(); ++i) {
      values_[inputs_[i].place] = given[i];
      std::memcpy(inputs_[i].native, &given[i], inputs_[i].size);
    }
    values_.run();
    if (values_[meaningful_] == 0) return false;
    code_.run_natively();
    for (std::size_t i = 0; i < expected_.size(); ++i) {
      const Word& word = expected_[i];
      std::memcpy(word.native, &values_[word.place], word.size);
      found_ |=
          std::memcmp(word.native, code_.actual[i].native, word.size) != 0;
    }
    return true;
  }

  const InBothDomains& code_;
  Values literals_;
  Evaluator values_;
  Evaluator::Place meaningful_ = values_.add(code_.meaningful.term);
  std::vector<Word> inputs_;
  std::vector<Word> expected_;
  Values now_;  ///< The walk has come to these inputs.
  Solver solver_{{}, kSecondsForAnAim};
  std::mt19937_64 dice_;
  bool found_ = false;
};

}  // namespace

bool differs(const InBothDomains& code,
             const std::set<std::uint64_t>& literals) {
  return Comparison(code, literals).finds_difference();
}

}  // namespace mondex::proofs
