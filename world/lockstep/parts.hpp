// What the sources of Lockstep share, and its users do not need.
#pragma once

#include <fmt/format.h>

#include "spec/machines/totals.hpp"
#include "world/lockstep/lockstep.hpp"

namespace mondex::world {

using Part = spec::abstract::Totals<spec::Wide>;

spec::Standing<> standing_in(const auto& world, const Payment<>& p) {
  return spec::standing(spec::AsIntermediate(world), p);
}

struct Lockstep::Sums {
  spec::Totals totals;
  /// The balances and the repayments, less what was issued or is excused.
  decltype(totals.lost) excess;
};

class Lockstep::Reporter {
 public:
  Reporter(std::string_view op, std::vector<std::string>& broken)
      : op_(op), broken_(broken) {}

  void operator()(const char* level, const char* name, bool truth) {
    if (!truth) [[unlikely]]
      add(level, name);
  }

 private:
  void add(const char* level, const char* name) {
    std::string full = fmt::format("{}/{}/{}", level, op_, name);
    if (std::ranges::count(broken_, full) == 0) {
      broken_.push_back(std::move(full));
    }
  }

  std::string_view op_;
  std::vector<std::string>& broken_;
};

}  // namespace mondex::world
