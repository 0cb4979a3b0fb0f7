#include "world/scenario/game.hpp"

#include "world/scenario/moves.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::world {
namespace {

void swap_settings(Scenario& a, Scenario& b) {
  std::swap(a.limits, b.limits);
  std::swap(a.labels, b.labels);
  std::swap(a.balances, b.balances);
  std::swap(a.stolen, b.stolen);
}

}  // namespace

Game::Game(const spec::Protocol<>& protocol, Scenario start, Checks checks)
    : protocol_(protocol), checks_(checks), scenario_(std::move(start)) {
  play_from_start();
}

std::vector<spec::Step<>> Game::moves() const {
  return moves_in(protocol_, run().world());
}

auto Game::enter(std::string_view text, std::size_t line_number) -> Entered {
  if (!LineReader(text, "").next_line()) return Entered::nothing;
  Scenario read = parse_line(text, scenario_);
  if (!read.lines.empty()) {
    Line& line = scenario_.lines.emplace_back(read.lines.front());
    line.line = line_number;
    replay_.scenes.push_back(player_->play(line));
    replay_.last = run().world().purses();
    return history_.emplace_back(Entered::step);
  }
  if (!read.expectations.empty()) {
    read.expectations.front().line = line_number;
    add_expectation(read.expectations.front());
    return history_.emplace_back(Entered::expectation);
  }
  // A purse that is declared late still exists from the start.
  swap_settings(scenario_, settings_.emplace_back(std::move(read)));
  play_from_start();
  return history_.emplace_back(Entered::declaration);
}

std::vector<std::string>& Game::last_faults() {
  std::vector<Scene>& scenes = replay_.scenes;
  return scenes.empty() ? replay_.first_faults : scenes.back().faults;
}

void Game::add_expectation(Expectation expectation) {
  const std::vector<Scene>& scenes = replay_.scenes;
  fault_counts_.push_back(last_faults().size());
  std::ranges::move(player_->check({expectation},
                                   scenes.empty() ? "" : scenes.back().refusal),
                    std::back_inserter(last_faults()));
  scenario_.last_expectations().push_back(std::move(expectation));
}

bool Game::undo() {
  if (history_.empty()) return false;
  if (history_.back() == Entered::step) {
    scenario_.lines.pop_back();
    rewind();
  } else if (history_.back() == Entered::expectation) {
    scenario_.last_expectations().pop_back();
    last_faults().resize(fault_counts_.back());
    fault_counts_.pop_back();
  } else {
    swap_settings(scenario_, settings_.back());
    settings_.pop_back();
    play_from_start();
  }
  history_.pop_back();
  return true;
}

// Each copy is kept half way to the end, so a series of undos plays each step
// only a few times, and few copies are kept.
void Game::rewind() {
  const std::size_t steps = scenario_.lines.size();
  while (earlier_.back().first > steps) earlier_.pop_back();
  player_ = std::make_unique<Player>(earlier_.back().second);
  for (std::size_t done = earlier_.back().first; done < steps;) {
    const std::size_t half_way = (done + steps + 1) / 2;
    while (done < half_way) player_->play(scenario_.lines[done++]);
    if (done < steps) earlier_.emplace_back(done, *player_);
  }
  replay_.scenes.resize(steps);
  replay_.last = run().world().purses();
}

void Game::play_from_start() {
  player_ = std::make_unique<Player>(protocol_, scenario_, checks_);
  earlier_.clear();
  earlier_.emplace_back(0, *player_);
  replay_ = opening(protocol_, scenario_, *player_);
  for (const Line& line : scenario_.lines)
    replay_.scenes.push_back(player_->play(line));
  replay_.last = run().world().purses();
}

}  // namespace mondex::world
