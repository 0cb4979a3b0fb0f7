#include "world/scenario/replay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "world/scenario/observe.hpp"

namespace mondex::world {
namespace {

using spec::Op;

std::string describe_changes(const Labels& labels, const Outcome& outcome) {
  const Purse<>& before = outcome.before;
  const spec::Effect<>& effect = outcome.effect;
  const Purse<>& after = effect.purse;
  std::vector<std::string> parts;
  const auto field = [&](const char* name, const auto& was, const auto& is) {
    if (was != is) parts.push_back(fmt::format("{}{} -> {}", name, was, is));
  };
  field("", word(before.status), word(after.status));
  if (before.payment != after.payment && !spec::idle(after)) {
    parts.push_back("holds " + labels.text(after.payment));
  }
  field("balance ", before.balance, after.balance);
  field("next ", before.next_seq, after.next_seq);
  if (after.log.size > before.log.size && before.log.size >= kLogSlots) {
    parts.emplace_back("the log overflows");
  } else if (after.log.size > before.log.size) {
    parts.push_back("logs " +
                    labels.text(after.log.records.get(before.log.size)));
  } else if (!spec::same(before.log, after.log)) {
    parts.push_back("log is now [" + labels.text(after.log) + "]");
  }
  if (!spec::is_blank(effect.sent))
    parts.push_back("sends " + labels.text(effect.sent));
  if (!spec::is_blank(effect.authorised)) {
    parts.push_back("sends " + labels.text(effect.authorised));
  }
  if (!spec::is_blank(effect.archived))
    parts.emplace_back("the record is archived");
  if (!spec::is_blank(effect.hidden) || !spec::is_blank(effect.hidden_clear)) {
    parts.emplace_back("it can no longer be delivered");
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

/// A faulty purse may give a reason that is not so.
std::string_view true_cause(const Outcome& outcome) {
  const bool groundless =
      std::ranges::any_of(outcome.broken, [](const std::string& name) {
        return name.ends_with("/refused-only-with-cause");
      });
  return groundless ? "the protocol gives no such cause here"
                    : refusal_cause(outcome.effect);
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

class Player {
 public:
  Player(const spec::Protocol<>& protocol, const Scenario& scenario,
         Checks checks)
      : labels_(scenario.labels),
        run_(protocol, initial_world(scenario), checks) {}

  [[nodiscard]] const Lockstep& run() const { return run_; }

  Scene play(const Line& line) {
    Scene scene{.step = line.step, .line = line.line};
    const bool found = take_latest(line, scene.step);
    const Outcome outcome = run_.step(scene.step);
    const spec::Effect<>& effect = outcome.effect;
    if (!spec::is_blank(effect.sent))
      latest_[effect.sent.kind] = effect.sent.payment;
    if (!spec::is_blank(effect.authorised)) latest_clear_ = effect.authorised;

    scene.action = found ? labels_.text(scene.step) : bare_action(line);
    scene.refusal = refusal_word(effect);
    scene.cause = true_cause(outcome);
    scene.changes = describe_changes(labels_, outcome);
    scene.actor = effect.purse;
    scene.sent = effect.sent;
    scene.totals = run_.totals();
    scene.created = outcome.created;
    for (const std::string& name : outcome.broken) {
      const bool first = broken_.insert(name.substr(name.rfind('/'))).second;
      if (first) scene.faults.push_back(name);
    }
    check(line.expectations, scene.refusal, scene.faults);
    return scene;
  }

  void check(const std::vector<Expectation>& expectations,
             std::string_view refusal, std::vector<std::string>& faults) const {
    for (const Expectation& e : expectations) {
      const std::string actual = observe(e, refusal);
      if (actual == e.value || (e.value == "refused" && !refusal.empty()))
        continue;
      const bool refused = e.of == Expectation::Of::outcome && !refusal.empty();
      faults.push_back(fmt::format("line {}: {}, but it is {}{}", e.line,
                                   e.text, refused ? "refused as " : "",
                                   actual));
    }
  }

 private:
  /// False if there is no such message. The step then names a blank one, which
  /// the world refuses as forged.
  bool take_latest(const Line& line, spec::Step<>& step) const {
    if (line.latest_clear) {
      step.clear = latest_clear_;
      return !spec::is_blank(latest_clear_);
    }
    if (line.latest == Kind::none) return true;
    const auto found = latest_.find(line.latest);
    if (found == latest_.end()) return false;
    (step.op == Op::lose ? step.lost.payment : step.payment) = found->second;
    return true;
  }

  [[nodiscard]] std::string bare_action(const Line& line) const {
    return fmt::format(
        "{} {}",
        line.step.op == Op::lose ? "lose" : labels_.text(line.step.actor),
        line.step.op != Op::lose ? labels_.word(line.step.op)
        : line.latest_clear      ? "clear"
                                 : labels_.word(line.latest));
  }

  [[nodiscard]] std::string observe(const Expectation& e,
                                    std::string_view refusal) const {
    if (e.of != Expectation::Of::outcome) {
      return world::observe(e, run_.world(), RunSums{run_});
    }
    return std::string(refusal.empty() ? "accepted" : refusal);
  }

  const Labels& labels_;
  Lockstep run_;
  std::map<Kind, Payment<>> latest_;
  spec::Clear<> latest_clear_;
  std::set<std::string> broken_;
};

}  // namespace

std::vector<std::string> Replay::faults() const {
  std::vector<std::string> all = first_faults;
  for (const Scene& scene : scenes) {
    all.insert(all.end(), scene.faults.begin(), scene.faults.end());
  }
  return all;
}

bool ends_as_expected(const spec::Protocol<>& protocol, Scenario scenario) {
  Player player(protocol, scenario, Checks::all);
  for (const Line& line : scenario.lines) player.play(line);
  std::vector<std::string> faults;
  player.check(scenario.last_expectations(), "", faults);
  return faults.empty();
}

World initial_world(const Scenario& scenario) {
  World world;
  for (const auto& [n, balance] : scenario.balances) {
    world.put(new_purse(n, balance, scenario.limits));
  }
  return world;
}

Replay replay(const spec::Protocol<>& protocol, const Scenario& scenario,
              Checks checks) {
  Player player(protocol, scenario, checks);
  const World& world = player.run().world();
  Replay result{scenario.labels, world.purses(), player.run().totals(),
                broken_invariants(world)};
  std::ranges::copy(broken_at_first(protocol, world),
                    back_inserter(result.first_faults));
  player.check(scenario.expectations, "", result.first_faults);
  result.scenes.reserve(scenario.lines.size());
  for (const Line& line : scenario.lines) {
    result.scenes.push_back(player.play(line));
  }
  result.last = world.purses();
  return result;
}

}  // namespace mondex::world
