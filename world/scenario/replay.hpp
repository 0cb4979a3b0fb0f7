// Runs a scenario on real purses, with every level checked at each step.
#pragma once

#include <string>
#include <vector>

#include "world/scenario/player.hpp"
#include "world/verdict.hpp"

namespace mondex::world {

struct Replay {
  Labels labels;
  Purses first;
  TotalsText first_totals;
  std::vector<std::string> first_faults;
  std::vector<Scene> scenes;
  Purses last;
  std::set<Native::Name> stolen{};

  [[nodiscard]] const TotalsText& totals() const {
    return scenes.empty() ? first_totals : scenes.back().totals;
  }
  [[nodiscard]] std::vector<std::string> faults() const;
  [[nodiscard]] Verdict verdict() const {
    return faults().empty() ? Verdict::holds : Verdict::violated;
  }
  /// The number of the first step that does harm or, if none does, of the first
  /// with a fault. It is 0 if there is neither.
  [[nodiscard]] std::size_t worst_step() const;
  /// Sentences on that step: the harm, who gains or loses, and where the purse
  /// departed from the real one. There are none for a mere failed expectation.
  [[nodiscard]] std::vector<std::string> explanation() const;
};

/// The replay before its first step, which the player must not have taken yet.
Replay opening(const spec::Protocol<>& protocol, const Scenario& scenario,
               const Player& player);

/// Does the last state meet the expectations that follow the last step?
bool ends_as_expected(const spec::Protocol<>& protocol, Scenario scenario);

/// It goes on after a fault, to show what comes of it.
Replay replay(const spec::Protocol<>& protocol, const Scenario& scenario,
              Checks checks = Checks::all);

}  // namespace mondex::world
