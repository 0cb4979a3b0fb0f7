// Plays the lines of a scenario one at a time, and tells what each did.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "world/scenario/explanation.hpp"
#include "world/scenario/gains.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::world {

struct Scene {
  spec::Step<> step;
  std::size_t line = 0;
  std::string action;        ///< the step in words
  std::string_view refusal;  ///< its name; empty if the step was accepted
  std::string_view cause;    ///< of the refusal
  std::string changes;       ///< in words
  spec::ModelPurse<> actor;  ///< afterwards
  Message<> sent;
  TotalsText totals;
  int created = 0;  ///< as in Outcome
  /// Properties that break here for the first time, and failed expectations.
  std::vector<std::string> faults;
  std::string departure;  ///< from what the real purse does
  std::optional<Harm> harm;
};

World initial_world(const Scenario& scenario);

class Player {
 public:
  /// It begins before the scenario's first step.
  Player(const spec::Protocol<>& protocol, const Scenario& scenario,
         Checks checks);

  [[nodiscard]] const Lockstep& run() const { return run_; }

  Scene play(const Line& line);

  /// Returns a fault for each that fails. `refusal` is that of the last step.
  [[nodiscard]] std::vector<std::string> check(
      const std::vector<Expectation>& expectations,
      std::string_view refusal) const;

 private:
  bool take_latest(const Line& line, spec::Step<>& step) const;
  [[nodiscard]] std::string observe(const Expectation& e,
                                    std::string_view refusal) const;

  Labels labels_;
  Lockstep run_;
  /// A run that checks our specification has the ledger kept beside it.
  std::optional<Lockstep> ledger_;
  Gains gains_;
  std::string sum_;
  std::map<Kind, Payment<>> latest_;
  spec::Clear<> latest_clear_;
  std::set<std::string> broken_;
};

}  // namespace mondex::world
