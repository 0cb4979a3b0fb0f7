#include "props/fuzz/fuzz.hpp"

#include <rapidcheck.h>

#include <atomic>
#include <bitset>
#include <chrono>

#include "props/fuzz/attacker.hpp"
#include "props/fuzz/shrink.hpp"
#include "world/errors.hpp"
#include "world/lockstep/recovery.hpp"
#include "world/parallel.hpp"
#include "world/scenario/replay.hpp"
#include "world/stop.hpp"

namespace mondex::props {
namespace {

using spec::Barrier;
using spec::Op;
using world::Scenario;
using world::Verdict;

/// These are in the order of kDeepStates.
enum DeepState : std::uint8_t {
  completed,
  lost_value,
  filled_log,
  cleared_log
};

/// What happened at least once in a run.
struct Events {
  std::bitset<kDeepStates.size()> deep_states;
  std::bitset<UINT8_MAX + 1> refusals;
  std::bitset<UINT8_MAX + 1> barriers;
  std::bitset<spec::kMaxOperations> accepted;
  bool credited = false;

  void note(const spec::Table& table, Op op, const world::Outcome& outcome) {
    const spec::Effect<>& effect = outcome.effect;
    refusals.set(static_cast<std::size_t>(effect.refusal));
    barriers.set(static_cast<std::size_t>(effect.barrier));
    credited |= outcome.credited;
    if (!effect.accepted()) return;
    const Purse<>& purse = effect.purse;
    const bool full = purse.log.size == purse.limits.log_capacity;
    accepted.set(number_of(op));
    if (op == table.honest_payment.back().op) deep_states.set(completed);
    if (outcome.lost_value) deep_states.set(lost_value);
    if (op != Op::lose && full) deep_states.set(filled_log);
    if (table[op].takes == spec::Takes::clear) deep_states.set(cleared_log);
  }
};

/// Counts the runs in which each thing happened.
class Counts {
 public:
  explicit Counts(const spec::Table& table) : table_(table) {
    // The attacker plays only the operations that the table has.
    std::erase(barriers_, Barrier::no_such_operation);
    if (table.find(spec::kRepayment) == nullptr)
      std::erase(barriers_, Barrier::wrong_account);
  }

  void add(const Events& events, Fuzzing& result) const {
    result.paid |= events.credited && events.deep_states[completed];
    std::size_t row = 0;
    const auto count = [&](RunCounts& rows, std::string_view name, bool seen) {
      if (row == rows.size()) rows.emplace_back(name, 0);
      rows[row++].second += seen ? 1 : 0;
    };
    for (std::size_t i = 0; i < kDeepStates.size(); ++i) {
      count(result.coverage, kDeepStates[i], events.deep_states[i]);
    }
    for (const Refusal each : refusals_) {
      count(result.coverage, world::word(each),
            events.refusals[static_cast<std::size_t>(each)]);
    }
    for (const spec::RefusalRow& own : table_.refusals) {
      count(result.coverage, own.word,
            events.refusals[static_cast<std::size_t>(own.refusal)]);
    }
    for (const Barrier each : barriers_) {
      count(result.coverage, world::word(each),
            events.barriers[static_cast<std::size_t>(each)]);
    }
    row = 0;
    for (const spec::Operation& each : table_.operations) {
      count(result.accepted, each.word, events.accepted[number_of(each.op)]);
    }
  }

 private:
  spec::Table table_;
  std::vector<Refusal> refusals_ = world::every<Refusal>();
  std::vector<Barrier> barriers_ = world::every<Barrier>();
};

/// A purse that hardly ever pays breaks nothing, so its passing shows little.
/// A few short runs may complete no payment by chance, and are not judged.
bool hardly_pays(const Fuzzing& result, const FuzzOptions& options) {
  constexpr std::uint64_t kFullSize = 100;
  return result.runs >= kFullSize && options.steps >= kFullSize &&
         result.coverage[completed].second * 100 <
             result.runs * kLeastPercentPaying;
}

struct Trial {
  std::size_t steps = 0;
  bool failed = false;
  bool undecided = false;  ///< A search for a recovery was cut off.
  Events events;
};

Trial try_run(const spec::Protocol<>& protocol, const Scenario& run,
              world::Checks checks) {
  Trial trial;
  world::Lockstep lockstep(protocol, world::initial_world(run), checks);
  while (trial.steps < run.lines.size() && !trial.failed && !trial.undecided) {
    const spec::Step<>& step = run.lines[trial.steps++].step;
    const world::Outcome outcome = lockstep.step(step);
    trial.events.note(protocol.table, step.op, outcome);
    trial.failed = !outcome.broken.empty();
    trial.undecided = outcome.undecided.has_value();
  }
  return trial;
}

class Fuzzer {
 public:
  Fuzzer(const spec::Protocol<>& protocol, const FuzzOptions& options)
      : protocol_(protocol),
        options_(options),
        runs_(hostile_runs(protocol, options.purses, options.steps,
                           options.rare_numbers)),
        random_(options.seed) {}

  Fuzzing run() {
    Fuzzing result{checks_for(protocol_.table, options_.checks)};
    while (result.runs < options_.runs && result.verdict == Verdict::holds) {
      for (const Trial& trial : try_next(options_.runs - result.runs)) {
        if (result.verdict == Verdict::holds) record(trial, result);
      }
      if (options_.on_progress) options_.on_progress(result);
      if (result.verdict == Verdict::holds && world::must_stop()) {
        result.verdict = Verdict::inconclusive;
        result.cut_off = world::stop_reason;
      }
    }
    if (result.verdict == Verdict::holds && hardly_pays(result, options_)) {
      result.verdict = Verdict::inconclusive;
      result.hardly_pays = true;
    }
    return result;
  }

 private:
  /// Tries the runs that come next, and at least one, on every thread. No run
  /// before the first that fails is left out.
  [[nodiscard]] std::vector<Trial> try_next(std::uint64_t most) const {
    constexpr std::uint64_t kRunsForAThread = 256;
    std::vector<rc::Random> seeds(
        std::min(most, kRunsForAThread * options_.threads));
    rc::Random random = random_;
    for (rc::Random& seed : seeds) seed = random.split();
    std::vector<Trial> trials(seeds.size());
    std::atomic<std::size_t> wanted = seeds.size();
    world::in_parallel(seeds.size(), options_.threads, [&](std::size_t i) {
      if (i >= wanted) return;
      trials[i] = try_run(protocol_, runs_(seeds[i]).value(), options_.checks);
      if (trials[i].failed || trials[i].undecided || world::must_stop())
        wanted = i + 1;
    });
    trials.resize(wanted);
    return trials;
  }

  void record(const Trial& trial, Fuzzing& result) {
    const rc::Random seed = random_.split();
    ++result.runs;
    result.steps += trial.steps;
    counts_.add(trial.events, result);
    result.seconds =
        std::chrono::duration<double>(Clock::now() - start_).count();
    if (trial.undecided && !trial.failed)
      throw world::Inconclusive(world::kTooManyRecoveryStates);
    if (!trial.failed) return;
    result.verdict = Verdict::violated;
    result.trace = shortest_failure(runs_(seed), options_.runs - result.runs);
  }

  [[nodiscard]] bool fails(const Scenario& run) const {
    return !world::must_stop() &&
           try_run(protocol_, run, options_.checks).failed;
  }

  [[nodiscard]] Scenario shrunk(const rc::Shrinkable<Scenario>& run) const {
    const auto still_fails = [&](const Scenario& each) { return fails(each); };
    return rc::shrinkable::findLocalMin(run, still_fails).first;
  }

  // Shrinking can stop at a local minimum. If the result is still long, other
  // failing runs are shrunk too, and the shortest is kept.
  Scenario shortest_failure(const rc::Shrinkable<Scenario>& first,
                            std::uint64_t runs_left) {
    constexpr std::size_t kShortEnough = 12;
    int rivals = 8;
    Scenario best = shrunk(first);
    while (best.lines.size() > kShortEnough && rivals > 0 && runs_left-- > 0 &&
           !world::must_stop()) {
      const rc::Shrinkable<Scenario> run = runs_(random_.split());
      if (!fails(run.value())) continue;
      --rivals;
      Scenario rival = shrunk(run);
      if (rival.lines.size() < best.lines.size()) best = std::move(rival);
    }
    return best;
  }

  using Clock = std::chrono::steady_clock;

  spec::Protocol<> protocol_;
  const FuzzOptions& options_;
  Counts counts_{protocol_.table};
  Clock::time_point start_ = Clock::now();
  rc::Gen<Scenario> runs_;
  rc::Random random_;
};

}  // namespace

std::optional<Scenario> shrink_failure(const spec::Protocol<>& protocol,
                                       const Scenario& run,
                                       world::Checks checks) {
  const auto fails = [&](const Scenario& each) {
    return try_run(protocol, each, checks).failed;
  };
  if (!fails(run)) return std::nullopt;
  return rc::shrinkable::findLocalMin(shrinkable(protocol, run), fails).first;
}

Fuzzing fuzz(const spec::Protocol<>& protocol, const FuzzOptions& options) {
  return Fuzzer(protocol, options).run();
}

}  // namespace mondex::props
