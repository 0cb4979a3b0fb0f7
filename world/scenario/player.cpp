#include "world/scenario/player.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "world/scenario/observe.hpp"

namespace mondex::world {
namespace {

/// A faulty purse may give a reason that is not so.
std::string_view true_cause(const spec::Table& table, const Outcome& outcome) {
  const bool groundless =
      std::ranges::any_of(outcome.broken, [](const std::string& name) {
        return name.ends_with("/refused-only-with-cause");
      });
  return groundless ? "the protocol gives no such cause here"
                    : refusal_cause(outcome.effect, table);
}

/// What is to be said of a step, if a thief had a hand in it.
std::string describe_theft(const Outcome& outcome, bool goes_on) {
  std::string text;
  if (outcome.forged && outcome.effect.accepted())
    text += "; the message is forged with a stolen card's keys";
  if (outcome.entry.excused) text += "; this is paid in a stolen card's name";
  return goes_on || text.empty() ? text : text.substr(2);
}

/// The sums that `observe` asks for.
struct RunSums {
  const Lockstep& run;

  [[nodiscard]] TotalsText totals() const { return run.totals(); }

  /// These are the payments that can be lost, since some purse has logged them.
  [[nodiscard]] std::vector<Payment<>> payments() const {
    std::unordered_set<Payment<>, Hash> all;
    for (const Message<>& m : run.world().archive()) all.insert(m.payment);
    for (const auto& [name, purse] : run.world().purses()) {
      all.insert(records(purse.log).begin(), records(purse.log).end());
    }
    return {all.begin(), all.end()};
  }
};

}  // namespace

World initial_world(const Scenario& scenario) {
  World world;
  const auto issued = [&](Native::Name n, Native::Value balance) {
    return scenario.labels.table().issued(
        new_purse(n, balance, scenario.limits));
  };
  for (const auto& [n, balance] : scenario.balances)
    world.put(issued(n, balance));
  for (const Native::Name n : scenario.stolen) world.put_stolen(issued(n, 0));
  return world;
}

Player::Player(const spec::Protocol<>& protocol, const Scenario& scenario,
               Checks checks)
    : labels_(scenario.labels),
      run_(protocol, initial_world(scenario), checks),
      sum_(run_.sum()) {
  if (run_.checks() == Checks::all)
    ledger_.emplace(protocol, run_.world(), Checks::safety);
}

Scene Player::play(const Line& line) {
  Scene scene{.step = line.step, .line = line.line};
  const bool found = take_latest(line, scene.step);
  const Outcome outcome = run_.step(scene.step);
  const Outcome by_ledger = ledger_ ? ledger_->step(scene.step) : outcome;
  const spec::Effect<>& effect = outcome.effect;
  if (!spec::is_blank(effect.sent))
    latest_[effect.sent.kind] = effect.sent.payment;
  if (!spec::is_blank(effect.authorised)) latest_clear_ = effect.authorised;

  scene.action = found ? labels_.text(scene.step) : write_step(line, labels_);
  scene.refusal = refusal_word(effect, labels_.table());
  scene.cause = true_cause(labels_.table(), outcome);
  scene.changes = describe_changes(labels_, outcome.before, effect);
  scene.changes += describe_theft(outcome, !scene.changes.empty());
  if (by_ledger.undecided)
    scene.changes += "; it is unknown whether anything closes " +
                     labels_.text(*by_ledger.undecided);
  scene.actor = effect.purse;
  scene.sent = effect.sent;
  scene.totals = run_.totals();
  scene.created = outcome.created != 0 ? outcome.created : by_ledger.created;
  scene.departure =
      describe_departure(labels_, outcome.before, scene.step, effect);
  if (run_.checks() != Checks::accounting) {
    gains_.add(labels_.table(), scene.step, by_ledger);
    scene.harm = harm_by_ledger(labels_, by_ledger);
    if (scene.harm) scene.harm->in_all = gains_.in_words(labels_);
  }
  if (run_.checks() != Checks::safety && outcome.created != 0) {
    const std::string before = std::exchange(sum_, run_.sum());
    // Where they agree, the totals say more about who gains.
    const bool agrees = ledger_ && by_ledger.created == outcome.created;
    if (agrees || !scene.harm)
      scene.harm = harm_by_totals(labels_, outcome, before, sum_, agrees);
  }
  for (const Outcome* each : {&outcome, &by_ledger}) {
    for (const std::string& name : each->broken) {
      const bool first = broken_.insert(name.substr(name.rfind('/'))).second;
      if (first) scene.faults.push_back(name);
    }
  }
  std::ranges::move(check(line.expectations, scene.refusal),
                    std::back_inserter(scene.faults));
  return scene;
}

std::vector<std::string> Player::check(
    const std::vector<Expectation>& expectations,
    std::string_view refusal) const {
  std::vector<std::string> faults;
  for (const Expectation& e : expectations) {
    const std::string actual = observe(e, refusal);
    if (actual == e.value || (e.value == "refused" && !refusal.empty()))
      continue;
    const bool refused = e.of == Expectation::Of::outcome && !refusal.empty();
    faults.push_back(fmt::format("line {}: {}, but it is {}{}", e.line, e.text,
                                 refused ? "refused as " : "", actual));
  }
  return faults;
}

/// False if there is no such message. The step then names a blank one, which
/// the world refuses as forged.
bool Player::take_latest(const Line& line, spec::Step<>& step) const {
  if (line.latest_clear) {
    step.clear = latest_clear_;
    return !spec::is_blank(latest_clear_);
  }
  if (line.latest == Kind::none) return true;
  const auto found = latest_.find(line.latest);
  if (found == latest_.end()) return false;
  (step.op == spec::Op::lose ? step.lost.payment : step.payment) =
      found->second;
  return true;
}

std::string Player::observe(const Expectation& e,
                            std::string_view refusal) const {
  if (e.of != Expectation::Of::outcome) {
    return world::observe(e, labels_, run_.world(), RunSums{run_});
  }
  return std::string(refusal.empty() ? "accepted" : refusal);
}

}  // namespace mondex::world
