#include "tools/contract/monitor/scenario_monitor.hpp"

#include <algorithm>
#include <unordered_map>

#include "spec/machines/concrete.hpp"
#include "spec/properties/postconditions.hpp"
#include "tools/contract/monitor/purse_events.hpp"
#include "world/scenario/replay.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::contract {
namespace {

/// The monitors of a scenario's payments. Once an empty step leaves a monitor
/// unchanged, it is skipped until a step touches its payment again. That keeps
/// the time of an audit linear in the length of the scenario.
class PaymentMonitors {
 public:
  PaymentMonitors(Contract& contract, Enforcement enforcement,
                  const world::Labels& labels, Audit& audit)
      : contract_(contract),
        vocabulary_(contract),
        labels_(labels),
        audit_(audit) {
    monitors_.push_back({{}, Monitor(contract, enforcement)});
    audit.note({}, Finding::Kind::violated,
               monitors_[0].monitor.take_violations());
  }

  void step(const world::World& before, Native::Name actor,
            const std::vector<Event>& events, Finding where) {
    // A wrong purse can change its payment's propositions with no event.
    const Payment<>& held = before.purse(actor).payment;
    if (places_.contains(held)) awake_.insert(places_[held]);
    for (const Event& event : events) {
      const auto [found, added] =
          places_.try_emplace(event.payment, monitors_.size());
      if (added) monitors_.push_back({event.payment, monitors_[0].monitor});
      awake_.insert(found->second);
    }
    std::erase_if(awake_, [&](std::size_t place) {
      auto& [payment, monitor] = monitors_[place];
      const Step step = vocabulary_.step(events, payment);
      const Monitor::Result result =
          monitor.step(step, vocabulary_.props(before, payment));
      where.payment = name(place);
      audit_.note(where, contract_.text(step), result);
      return !result.changed && payment != held &&
             std::ranges::count(events, payment, &Event::payment) == 0;
    });
  }

  void end(const world::World& world, Finding where) {
    for (std::size_t place = 1; place < monitors_.size(); ++place) {
      const auto& [payment, monitor] = monitors_[place];
      where.payment = name(place);
      audit_.note(where, Finding::Kind::unmet,
                  monitor.unmet(vocabulary_.props(world, payment)));
    }
  }

 private:
  struct Watched {
    Payment<> payment;
    Monitor monitor;
  };

  [[nodiscard]] std::string name(std::size_t place) const {
    return place == 0 ? "any payment not yet begun"
                      : labels_.text(monitors_[place].payment);
  }

  const Contract& contract_;
  Vocabulary vocabulary_;
  const world::Labels& labels_;
  Audit& audit_;
  /// The first monitor stands for every payment that no step has touched yet.
  /// A payment's own monitor starts as a copy of it.
  std::vector<Watched> monitors_;
  std::unordered_map<Payment<>, std::size_t, world::Hash> places_;
  std::set<std::size_t> awake_{0};
};

void follow_scenario(Audit& audit, Contract& contract, Enforcement enforcement,
                     const spec::Protocol<>& purse,
                     const world::Scenario& scenario) {
  PaymentMonitors monitors(contract, enforcement, scenario.labels, audit);
  world::World world = world::initial_world(scenario);
  Finding where;
  // A replay settles which message each line means.
  for (const world::Scene& scene : world::replay(purse, scenario).scenes) {
    const spec::Step<>& step = scene.step;
    const spec::Effect<> effect = perform(purse, world, step);
    where = {.step = ++audit.steps, .line = scene.line};
    const Purse<>& before = world.purse(step.actor);
    if (effect.accepted() || !spec::refusal_changes_nothing(before, effect))
      monitors.step(world, step.actor,
                    events_of(purse.table, before, step, effect), where);
    world.apply(step.actor, effect);
  }
  monitors.end(world, where);
}

}  // namespace

Audit audit_scenario(Contract& contract, Enforcement enforcement,
                     const spec::Protocol<>& purse,
                     const world::Scenario& scenario) {
  return audit_within_limits([&](Audit& audit) {
    follow_scenario(audit, contract, enforcement, purse, scenario);
  });
}

bool is_scenario(std::string_view text) {
  world::LineReader in(text, "");
  return in.next_line() && in.left().size() > 1 &&
         !in.left()[1].starts_with('&') &&
         (in.accept("purse") || in.accept("limits") || in.accept("stranger") ||
          in.accept("expect"));
}

}  // namespace mondex::contract
