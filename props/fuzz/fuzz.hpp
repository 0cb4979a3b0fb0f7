// Tests the purse on random hostile runs, with every level in lockstep.
#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "world/lockstep/lockstep.hpp"
#include "world/scenario/scenario.hpp"
#include "world/verdict.hpp"

namespace mondex::props {

inline constexpr std::size_t kMaxFuzzSteps = 10'000;
inline constexpr std::uint32_t kMaxFuzzPurses = 16;

/// The first rows of the coverage. The rest are refusals.
inline constexpr std::array kDeepStates = {"completed a payment", "lost value",
                                           "filled a log", "cleared a log"};

struct FuzzOptions {
  std::uint64_t seed = 1;
  std::uint64_t runs = 2000;
  std::uint32_t purses = 0;  ///< 0 for any from 2 to kMaxFuzzPurses
  std::size_t steps = 200;   ///< in each run
  world::Checks checks = world::Checks::all;
  const std::atomic<bool>* interrupted = nullptr;
};

/// A full-sized fuzzing is inconclusive if fewer of its runs complete a
/// payment.
inline constexpr std::uint64_t kLeastPercentPaying = 5;

/// In how many runs each thing happened.
using RunCounts = std::vector<std::pair<std::string, std::uint64_t>>;

struct Fuzzing {
  world::Verdict verdict = world::Verdict::holds;
  std::uint64_t runs = 0;
  std::uint64_t steps = 0;
  double seconds = 0;  ///< without shrinking
  /// How many runs reached each deep state and met each refusal.
  RunCounts coverage;
  /// How many runs had each operation accepted.
  RunCounts accepted;
  bool hardly_pays = false;  ///< This is why it is inconclusive, if it is.
  std::optional<world::Scenario> trace;  ///< a failing run, shrunk
};

/// The same options give the same result.
Fuzzing fuzz(const spec::Protocol<>& protocol, const FuzzOptions& options);

}  // namespace mondex::props
