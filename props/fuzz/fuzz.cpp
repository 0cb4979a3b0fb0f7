#include "props/fuzz/fuzz.hpp"

#include <rapidcheck.h>

#include <bitset>
#include <chrono>

#include "props/fuzz/attacker.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::props {
namespace {

using spec::Barrier;
using spec::Op;
using world::Scenario;
using world::Verdict;

/// In the order of kDeepStates.
enum DeepState : std::uint8_t {
  completed,
  lost_value,
  filled_log,
  cleared_log
};

constexpr auto kRefusals = static_cast<std::size_t>(Refusal::not_waiting);
constexpr auto kBarriers = static_cast<std::size_t>(Barrier::not_archived);

/// The deep states, then the purse's refusals, then the world's.
using Events = std::bitset<kDeepStates.size() + kRefusals + kBarriers>;

std::vector<std::pair<std::string, std::uint64_t>> blank_coverage() {
  std::vector<std::pair<std::string, std::uint64_t>> rows;
  rows.reserve(Events{}.size());
  for (const char* name : kDeepStates) rows.emplace_back(name, 0);
  for (std::size_t i = 1; i <= kRefusals; ++i) {
    rows.emplace_back(world::word(static_cast<Refusal>(i)), 0);
  }
  for (std::size_t i = 1; i <= kBarriers; ++i) {
    rows.emplace_back(world::word(static_cast<Barrier>(i)), 0);
  }
  return rows;
}

void note(Events& events, Op op, const world::Outcome& outcome) {
  const spec::Effect<>& effect = outcome.effect;
  const auto refusal = static_cast<std::size_t>(effect.refusal);
  const auto barrier = static_cast<std::size_t>(effect.barrier);
  if (barrier != 0) {
    events.set(kDeepStates.size() + kRefusals + barrier - 1);
  } else if (refusal != 0) {
    if (refusal <= kRefusals) events.set(kDeepStates.size() + refusal - 1);
  } else {
    const Purse<>& purse = effect.purse;
    if (op == Op::ack) events.set(completed);
    if (outcome.lost_value) events.set(lost_value);
    if (op != Op::lose && purse.log.size == purse.limits.log_capacity)
      events.set(filled_log);
    if (op == Op::clear) events.set(cleared_log);
  }
}

struct Trial {
  std::size_t steps = 0;
  bool failed = false;
  Events events;
};

Trial try_run(const Rules<>& rules, const Scenario& run, world::Checks checks) {
  Trial trial;
  world::Lockstep lockstep(rules, world::initial_world(run), checks);
  while (trial.steps < run.lines.size() && !trial.failed) {
    const spec::Step<>& step = run.lines[trial.steps++].step;
    const world::Outcome outcome = lockstep.step(step);
    note(trial.events, step.op, outcome);
    trial.failed = !outcome.broken.empty();
  }
  return trial;
}

class Fuzzer {
 public:
  Fuzzer(const Rules<>& rules, const FuzzOptions& options)
      : rules_(rules),
        options_(options),
        runs_(hostile_runs(rules, options.purses, options.steps)),
        random_(options.seed) {}

  Fuzzing run() {
    const auto start = std::chrono::steady_clock::now();
    Fuzzing result{.coverage = blank_coverage()};
    while (result.runs < options_.runs && result.verdict == Verdict::holds) {
      const rc::Shrinkable<Scenario> run = runs_(random_.split());
      const Trial trial = try_run(rules_, run.value(), options_.checks);
      ++result.runs;
      result.steps += trial.steps;
      for (std::size_t i = 0; i < trial.events.size(); ++i) {
        if (trial.events[i]) ++result.coverage[i].second;
      }
      result.seconds = std::chrono::duration<double>(
                           std::chrono::steady_clock::now() - start)
                           .count();
      if (interrupted()) result.verdict = Verdict::inconclusive;
      if (trial.failed) {
        result.verdict = Verdict::violated;
        result.trace = shortest_failure(run, options_.runs - result.runs);
      }
    }
    return result;
  }

 private:
  [[nodiscard]] bool interrupted() const {
    return options_.interrupted != nullptr && *options_.interrupted;
  }

  [[nodiscard]] bool fails(const Scenario& run) const {
    return !interrupted() && try_run(rules_, run, options_.checks).failed;
  }

  [[nodiscard]] Scenario shrunk(const rc::Shrinkable<Scenario>& run) const {
    const auto still_fails = [&](const Scenario& each) { return fails(each); };
    return rc::shrinkable::findLocalMin(run, still_fails).first;
  }

  // Shrinking can stop at a local minimum, so a long result gets rivals.
  Scenario shortest_failure(const rc::Shrinkable<Scenario>& first,
                            std::uint64_t runs_left) {
    constexpr std::size_t kShortEnough = 12;
    int rivals = 8;
    Scenario best = shrunk(first);
    while (best.lines.size() > kShortEnough && rivals > 0 && runs_left-- > 0 &&
           !interrupted()) {
      const rc::Shrinkable<Scenario> run = runs_(random_.split());
      if (!fails(run.value())) continue;
      --rivals;
      Scenario rival = shrunk(run);
      if (rival.lines.size() < best.lines.size()) best = std::move(rival);
    }
    return best;
  }

  const Rules<>& rules_;
  const FuzzOptions& options_;
  rc::Gen<Scenario> runs_;
  rc::Random random_;
};

}  // namespace

Fuzzing fuzz(const Rules<>& rules, const FuzzOptions& options) {
  return Fuzzer(rules, options).run();
}

}  // namespace mondex::props
