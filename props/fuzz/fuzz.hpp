// Tests the purse on random hostile runs, with every level in lockstep.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "world/lockstep/lockstep.hpp"
#include "world/scenario/rare_numbers.hpp"
#include "world/scenario/scenario.hpp"
#include "world/verdict.hpp"

namespace mondex::props {

inline constexpr std::size_t kMaxFuzzSteps = 10'000;
inline constexpr std::uint32_t kMaxFuzzPurses = 16;

/// The first rows of the coverage. The rest are refusals.
inline constexpr std::array kDeepStates = {"completed a payment", "lost value",
                                           "filled a log", "cleared a log"};

struct Fuzzing;

struct FuzzOptions {
  std::uint64_t seed = 1;
  std::uint64_t runs = 2000;
  std::uint32_t purses = 0;  ///< 0 for any from 2 to kMaxFuzzPurses
  std::size_t steps = 200;   ///< in each run
  world::Checks checks = world::Checks::all;
  std::vector<world::RareNumbers> rare_numbers;  ///< Most runs use one set.
  unsigned threads = 1;
  std::function<void(const Fuzzing&)> on_progress;
};

/// A full-sized fuzzing is inconclusive if fewer of its runs complete a
/// payment.
inline constexpr std::uint64_t kLeastPercentPaying = 5;

/// Each row says in how many runs something happened.
using RunCounts = std::vector<std::pair<std::string, std::uint64_t>>;

struct Fuzzing {
  world::Checks checks{};  ///< Those that were made.
  world::Verdict verdict = world::Verdict::holds;
  std::uint64_t runs = 0;
  std::uint64_t steps = 0;
  double seconds = 0;  ///< without shrinking
  /// It counts the runs that reached each deep state and met each refusal.
  RunCounts coverage;
  /// It counts the runs that had each operation accepted.
  RunCounts accepted;
  /// Did some run complete a payment of more than nothing?
  bool paid = false;
  bool hardly_pays = false;  ///< This is why it is inconclusive, if it is.
  std::string cut_off;       ///< Why it stopped early, unless a run failed.
  std::optional<world::Scenario> trace;  ///< a failing run, shrunk
};

/// Makes a run as short and as plain as it can while it fails these checks. If
/// it does not fail them, there is no result.
std::optional<world::Scenario> shrink_failure(const spec::Protocol<>& protocol,
                                              const world::Scenario& run,
                                              world::Checks checks);

/// The same options give the same result, whatever the number of threads.
Fuzzing fuzz(const spec::Protocol<>& protocol, const FuzzOptions& options);

}  // namespace mondex::props
