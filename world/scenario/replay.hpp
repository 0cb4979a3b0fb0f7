// Runs a scenario on real purses, with every level checked at each step.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "world/lockstep/lockstep.hpp"
#include "world/scenario/scenario.hpp"
#include "world/verdict.hpp"

namespace mondex::world {

struct Scene {
  spec::Step<> step;
  std::size_t line = 0;
  std::string action;        ///< the step in words
  std::string_view refusal;  ///< its name; empty if the step was accepted
  std::string_view cause;    ///< of the refusal
  std::string changes;       ///< in words
  Purse<> actor;             ///< afterwards
  Message<> sent;
  TotalsText totals;
  int created = 0;  ///< as in Outcome
  /// Properties that break here for the first time, and failed expectations.
  std::vector<std::string> faults;
};

struct Replay {
  Labels labels;
  std::map<Native::Name, Purse<>> first;
  TotalsText first_totals;
  std::vector<std::string> first_faults;
  std::vector<Scene> scenes;
  std::map<Native::Name, Purse<>> last;

  [[nodiscard]] const TotalsText& totals() const {
    return scenes.empty() ? first_totals : scenes.back().totals;
  }
  [[nodiscard]] std::vector<std::string> faults() const;
  [[nodiscard]] Verdict verdict() const {
    return faults().empty() ? Verdict::holds : Verdict::violated;
  }
};

World initial_world(const Scenario& scenario);

/// Does the last state meet the expectations that follow the last step?
bool ends_as_expected(const spec::Protocol<>& protocol, Scenario scenario);

/// It goes on after a fault, to show what comes of it.
Replay replay(const spec::Protocol<>& protocol, const Scenario& scenario,
              Checks checks = Checks::all);

}  // namespace mondex::world
