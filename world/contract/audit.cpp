#include "world/contract/audit.hpp"

#include <algorithm>
#include <unordered_map>

#include "spec/properties/postconditions.hpp"
#include "world/contract/purse_events.hpp"
#include "world/machine/concrete.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::world {
namespace {

using contract::Contract;
using contract::Monitor;
using contract::Props;
using Kind = Finding::Kind;

/// `where` has the step, line and payment.
void note(Audit& audit, Finding where, Kind kind,
          const std::vector<std::string>& list) {
  where.kind = kind;
  for (const std::string& what : list) {
    where.what = what;
    if (audit.findings.size() == kMaxFindings)
      throw contract::TooComplex("there are more than 20 findings");
    audit.findings.push_back(where);
  }
}

void note(Audit& audit, const Finding& where, const std::string& step,
          const Monitor::Result& result) {
  if (!result.refusal.empty())
    note(audit, where, Kind::refused, {step + ": " + result.refusal});
  note(audit, where, Kind::violated, result.violated);
}

/// What was found before a limit stands.
Audit within_limits(const std::function<void(Audit&)>& fill) {
  Audit audit;
  try {
    fill(audit);
  } catch (const contract::TooComplex& error) {
    audit.cut_off = error.what();
  }
  return audit;
}

Props read_props(const Contract& rules, LineReader& in) {
  Props props = 0;
  while (!in.left().empty() && in.left()[0].ends_with('?')) {
    const std::string_view word = in.take("");
    const auto prop = rules.props.find(word.substr(0, word.size() - 1));
    if (!prop) in.fail(quoted(word) + " is not declared under 'props'");
    props |= Props{1} << *prop;
  }
  return props;
}

/// The rest of the line, with any spaces around & taken out.
std::string read_actions(LineReader& in) {
  std::string text(in.take("a step"));
  while (!in.left().empty()) {
    if (in.left()[0].ends_with('?'))
      in.fail("propositions go before the actions of their step");
    if (!text.ends_with('&') && !in.left()[0].starts_with('&')) {
      in.fail("a log has one step a line; join the actions of a step with &");
    }
    text += in.take("");
  }
  return text;
}

/// The monitors of a scenario's payments. One that an empty step leaves as it
/// was sleeps until its payment is next touched, which keeps an audit linear.
class PaymentMonitors {
 public:
  PaymentMonitors(Contract& rules, contract::Enforcement enforcement,
                  const Labels& labels, Audit& audit)
      : rules_(rules), vocabulary_(rules), labels_(labels), audit_(audit) {
    monitors_.push_back({{}, Monitor(rules, enforcement)});
    note(audit, {}, Kind::violated, monitors_[0].monitor.take_violations());
  }

  void step(const World& before, Native::Name actor,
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
      const contract::Step step = vocabulary_.step(events, payment);
      const Monitor::Result result =
          monitor.step(step, vocabulary_.props(before, payment));
      where.payment = name(place);
      note(audit_, where, rules_.text(step), result);
      return !result.changed && payment != held &&
             std::ranges::count(events, payment, &Event::payment) == 0;
    });
  }

  void end(const World& world, Finding where) {
    for (std::size_t place = 1; place < monitors_.size(); ++place) {
      const auto& [payment, monitor] = monitors_[place];
      where.payment = name(place);
      note(audit_, where, Kind::unmet,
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

  const Contract& rules_;
  Vocabulary vocabulary_;
  const Labels& labels_;
  Audit& audit_;
  /// The first is of a payment that nothing has touched. The others start from
  /// it.
  std::vector<Watched> monitors_;
  std::unordered_map<Payment<>, std::size_t, Hash> places_;
  std::set<std::size_t> awake_{0};
};

void follow_log(Audit& audit, Contract& rules,
                contract::Enforcement enforcement, std::string_view text,
                std::string_view file) {
  Monitor monitor(rules, enforcement);
  note(audit, {}, Kind::violated, monitor.take_violations());
  LineReader in(text, file);
  Props props = 0;
  while (in.next_line()) {
    props |= read_props(rules, in);
    if (in.left().empty()) continue;
    const std::string actions = read_actions(in);
    const Finding where{.step = ++audit.steps, .line = in.line()};
    const auto change = actions.find('&') == std::string::npos
                            ? rules.change(actions)
                            : std::nullopt;
    try {
      note(audit, where, actions,
           change ? monitor.change(actions, *change)
                  : monitor.step(read_step(rules, actions, in), props));
    } catch (const contract::Error& error) {
      in.fail(error.what());
    }
    props = 0;
  }
  note(audit, {.step = audit.steps, .line = in.line()}, Kind::unmet,
       monitor.unmet(props));
}

void follow_scenario(Audit& audit, Contract& rules,
                     contract::Enforcement enforcement, const Rules<>& purse,
                     const Scenario& scenario) {
  PaymentMonitors monitors(rules, enforcement, scenario.labels, audit);
  World world = initial_world(scenario);
  Finding where;
  // A replay settles which message each line means.
  for (const Scene& scene : replay(purse, scenario).scenes) {
    const Step<>& step = scene.step;
    const Effect<> effect = perform(purse, world, step);
    where = {.step = ++audit.steps, .line = scene.line};
    const Purse<>& before = world.purse(step.actor);
    if (effect.accepted() || !spec::refusal_changes_nothing(before, effect))
      monitors.step(world, step.actor, events_of({}, before, step, effect),
                    where);
    world.apply(step.actor, effect);
  }
  monitors.end(world, where);
}

}  // namespace

std::string_view Audit::outcome() const {
  if (findings.empty()) return cut_off.empty() ? "holds" : "inconclusive";
  return findings[0].kind == Kind::unmet ? "unmet" : "violated";
}

contract::Step read_step(const Contract& rules, std::string_view text,
                         const LineReader& in) {
  contract::Step step;
  for (std::size_t start = 0; text != "-" && start <= text.size();) {
    const std::size_t end = std::min(text.find('&', start), text.size());
    const std::string_view name = text.substr(start, end - start);
    const auto action = rules.actions.find(name);
    if (rules.change(name) && name != text)
      in.fail("a change is a step on its own");
    if (!action) in.fail(quoted(name) + " is not declared under 'actions'");
    step.push_back(*action);
    start = end + 1;
  }
  std::ranges::sort(step);
  if (!rules.allows(step))
    in.fail(quoted(text) + " has actions that are exclusive");
  return step;
}

Audit audit_log(Contract& rules, contract::Enforcement enforcement,
                std::string_view text, std::string_view file) {
  return within_limits(
      [&](Audit& audit) { follow_log(audit, rules, enforcement, text, file); });
}

Audit audit_scenario(Contract& rules, contract::Enforcement enforcement,
                     const Rules<>& purse, const Scenario& scenario) {
  return within_limits([&](Audit& audit) {
    follow_scenario(audit, rules, enforcement, purse, scenario);
  });
}

bool is_scenario(std::string_view text) {
  LineReader in(text, "");
  return in.next_line() && in.left().size() > 1 &&
         !in.left()[1].starts_with('&') &&
         (in.accept("purse") || in.accept("limits") || in.accept("stranger") ||
          in.accept("expect"));
}

}  // namespace mondex::world
