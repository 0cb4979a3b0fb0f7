#include "proofs/symbolic/agreement.hpp"

#include <fmt/format.h>

#include <random>

#include "proofs/counterexample.hpp"
#include "proofs/jobs.hpp"
#include "proofs/symbolic/paths.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/safety.hpp"
#include "world/errors.hpp"
#include "world/parallel.hpp"

namespace mondex::proofs {
namespace {

constexpr int kInputsForEachPath = 3;

/// One operation in both domains.
class Comparison {
 public:
  Comparison(const spec::Protocol<>& native,
             const spec::Protocol<Symbolic>& symbolic,
             const spec::Operation& row)
      : native_(native), step_(any_step(row)) {
    step_.actor = purse_.name;
    std::vector<Term> known = context_.typing;
    known.push_back(spec::log_fits(purse_).term);
    paths_ = follow_paths(
        [&] { return spec::effect_of(symbolic, purse_, step_); }, known);
    for (const Term each : known) solver_.assume(Bool(each));
    // The proof rules these out, and natively they could crash.
    solver_.assume(all(paths_.no_wrap, paths_.in_bounds));
  }

  void run() {
    for (const Bool path : paths_.conditions) {
      for (int i = 0; i < kInputsForEachPath && find_input(path); ++i)
        compare();
    }
  }

 private:
  /// Z3 would choose zeros, on which most mistakes agree. So each input is
  /// given a random value, and those that the path does not allow are set free
  /// again.
  bool find_input(Bool path) {
    std::vector<Term> chosen;
    const std::vector<Term> inputs = terms_of(purse_, step_);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Term input = inputs[i];
      if (term::operator_of(input) == term::Operator::number) continue;
      const auto value = 1 + random_() % 8;
      const auto name = fmt::format("{} is {}", i, value);
      const auto symbol = arbitrary<Bool>(name);
      if (defined_.insert(symbol.term).second) {
        solver_.assume(implies(symbol, Int(input) == value));
      }
      chosen.push_back(symbol.term);
    }
    std::ranges::shuffle(chosen, random_);
    for (;;) {
      const Answer answer = solver_.check(path, chosen);
      if (answer != Answer::unsat) return answer == Answer::sat;
      const std::set<Term> core = solver_.core();
      const auto found = std::ranges::find_if(
          chosen, [&](Term each) { return core.contains(each); });
      if (found == chosen.end()) return false;
      chosen.erase(found);
    }
  }

  void compare() const {
    const Solution solution = solver_.solution();
    const Purse<> purse = evaluate(solution, purse_);
    spec::Step<> step = evaluate(solution, step_);
    step.op = step_.op;
    const spec::Effect<> expected = evaluate(solution, paths_.effect);
    const spec::Effect<> actual = spec::effect_of(native_, purse, step);
    if (actual.refusal == expected.refusal &&
        spec::same(actual.sent, expected.sent) &&
        spec::same(actual.purse, expected.purse)) {
      return;
    }
    const world::Labels labels(native_.table);
    const auto text = [&](const spec::Effect<>& effect) {
      return fmt::format(
          "{}; {}; sends {}",
          effect.accepted() ? "accepted" : world::refusal_word(effect),
          labels.text(effect.purse), labels.text(effect.sent));
    };
    throw world::BadInput(fmt::format(
        "the rule for {} does one thing on machine words and another in the "
        "prover, so it cannot be proved. Does an expression both change and "
        "read "
        "the purse?\n  before:        {}\n  step:          {}\n  machine "
        "words: "
        "{}\n  the prover:    {}",
        labels.word(step.op), labels.text(purse), labels.text(step),
        text(actual), text(expected)));
  }

  Context context_;
  const spec::Protocol<>& native_;
  AnyPurse purse_ = arbitrary<AnyPurse>("purse");
  spec::Step<Symbolic> step_;
  Paths paths_;
  Solver solver_{{}, 1};
  std::set<Term> defined_;
  std::mt19937 random_;
};

}  // namespace

void require_agreement(const spec::Protocol<>& native,
                       const spec::Protocol<Symbolic>& symbolic,
                       unsigned threads) {
  const auto rows = symbolic.table.operations;
  world::in_parallel(rows.size(), threads, [&](std::size_t i) {
    if (rows[i].by != spec::Performer::purse) return;
    try {
      Comparison(native, symbolic, rows[i]).run();
    } catch (const world::Inconclusive&) {
      return;  // No proof of this rule can finish either.
    }
  });
}

}  // namespace mondex::proofs
