// How payments end over lossy links, by sampling the real terminal and cards.
#pragma once

#include <array>
#include <cstdint>

namespace mondex::props {

struct EstimateOptions {
  double loss = 0;  ///< of each command and each reply, independently
  std::uint8_t retries = 3;
  /// Enough for an error below 0.01 with 95% confidence, by Hoeffding's bound.
  std::uint64_t runs = 18445;
  std::uint64_t seed = 1;
};

struct Chance {
  const char* outcome = "";
  std::uint64_t count = 0;
  double estimate = 0;
  /// Wilson's 95% interval.
  double low = 0;
  double high = 0;
};

/// Credited; debited but not credited; not debited. After a request to stop,
/// the counts add up to fewer runs than were asked for.
std::array<Chance, 3> estimate(const EstimateOptions& options);

}  // namespace mondex::props
