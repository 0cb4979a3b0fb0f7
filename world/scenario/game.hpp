// A scenario that grows a line at a time, and whose lines can be taken back.
#pragma once

#include <memory>

#include "world/scenario/replay.hpp"

namespace mondex::world {

class Game {
 public:
  /// Plays the scenario, and stands after its last step.
  Game(const spec::Protocol<>& protocol, Scenario start, Checks checks);

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const Replay& replay() const { return replay_; }
  [[nodiscard]] const Lockstep& run() const { return player_->run(); }
  [[nodiscard]] std::vector<spec::Step<>> moves() const;

  enum class Entered : std::uint8_t { nothing, step, expectation, declaration };

  /// Takes any line of a scenario. If it throws BadInput, nothing has changed.
  Entered enter(std::string_view text, std::size_t line_number);
  /// Takes back the last line that was entered, and says if there was one.
  bool undo();

 private:
  void add_expectation(Expectation expectation);
  void play_from_start();
  void rewind();
  std::vector<std::string>& last_faults();

  spec::Protocol<> protocol_;
  Checks checks_;
  Scenario scenario_;
  std::unique_ptr<Player> player_;
  /// The player as it was after some numbers of steps, the first being 0.
  std::vector<std::pair<std::size_t, Player>> earlier_;
  Replay replay_;
  std::vector<Entered> history_;
  /// How many faults the last step had before each expectation.
  std::vector<std::size_t> fault_counts_;
  /// The names, balances and limits from before each declaration.
  std::vector<Scenario> settings_;
};

}  // namespace mondex::world
