// Where in a program the time of a proof goes, and where its paths begin.
#pragma once

#include <chrono>
#include <map>

#include "proofs/firmware/chip/memory_map.hpp"

namespace mondex::firmware {

/// An instruction, and where the call of its function returns to.
struct Site {
  Address instruction = 0;
  Address caller = 0;

  friend auto operator<=>(const Site&, const Site&) = default;
};

/// The checks that are made once a call has returned.
inline constexpr Site kAtEnd{chip::kReturn, chip::kReturn};

class Effort {
 public:
  /// The time since the last call, and so many new paths, count for this site.
  void spend(Site site, std::size_t forks);

  [[nodiscard]] double seconds() const;
  [[nodiscard]] std::size_t forks() const;
  /// "memcmp", or the address if no symbol names the function.
  [[nodiscard]] std::string busiest_function(const chip::Image& image) const;
  /// A line on the time, and one on the paths if there were any.
  [[nodiscard]] std::vector<std::string> account(
      const chip::Image& image) const;

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
  std::map<Site, double> seconds_;
  std::map<Site, double> forks_;
};

}  // namespace mondex::firmware
