// Keeps the time of one row: when to give up, when to tell how it goes, and
// when to try an example.
#pragma once

#include "proofs/firmware/effort.hpp"

namespace mondex::firmware {

/// The whole row ends, and not just the path in hand.
struct OutOfTime {
  std::string why;
};

class Pace {
 public:
  /// It gets the function in which most time has gone, about once a second.
  using Tell = std::function<void(const std::string&)>;

  Pace(const chip::Image& image, double timeout_seconds, Tell tell)
      : image_(image),
        timeout_seconds_(timeout_seconds),
        tell_(std::move(tell)) {}

  void begin_again();
  /// Counts the time since the last call for this site. Throws OutOfTime.
  void keep(Site site, std::size_t forks);
  /// Now and then it calls `look`, with the seconds that it may spend.
  void when_slow(const std::function<void(double)>& look);
  /// The reason, and where the effort went if there was much of it.
  std::vector<std::string> on_giving_up(const std::string& why);

 private:
  const chip::Image& image_;
  double timeout_seconds_;
  Tell tell_;
  Effort effort_;
  double next_word_ = 0;
  double next_look_ = 0;
};

}  // namespace mondex::firmware
