#include "proofs/firmware/pace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "world/stop.hpp"

namespace mondex::firmware {

void Pace::begin_again() {
  effort_ = {};
  next_word_ = next_look_ = 1;
}

void Pace::keep(Site site, std::size_t forks) {
  constexpr unsigned kTimeoutsForRow = 5;
  effort_.spend(site, forks);
  if (world::must_stop()) throw OutOfTime{world::stop_reason.load()};
  const double seconds = effort_.seconds();
  const double limit = kTimeoutsForRow * timeout_seconds_;
  if (seconds >= limit) {
    throw OutOfTime{fmt::format(
        "the paths have not all been followed after {} s, which is five times "
        "--timeout",
        limit)};
  }
  if (seconds < next_word_) return;
  next_word_ = seconds + 1;
  tell_(effort_.busiest_function(image_));
}

// A right card gains nothing by it, so it gets a small share of the time.
void Pace::when_slow(const std::function<void(double)>& look) {
  if (effort_.seconds() < next_look_) return;
  look(effort_.seconds() / 8);
  next_look_ = 2 * effort_.seconds();
}

std::vector<std::string> Pace::on_giving_up(const std::string& why) {
  constexpr std::size_t kManyForks = 800;
  effort_.spend(kAtEnd, 0);
  std::vector<std::string> lines{world::must_stop() ? world::stop_reason.load()
                                                    : why};
  if (effort_.seconds() >= std::min(1.0, timeout_seconds_) ||
      effort_.forks() >= kManyForks)
    std::ranges::copy(effort_.account(image_), std::back_inserter(lines));
  return lines;
}

}  // namespace mondex::firmware
