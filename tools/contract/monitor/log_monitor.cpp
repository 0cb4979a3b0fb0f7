#include "tools/contract/monitor/log_monitor.hpp"

#include <algorithm>

namespace mondex::contract {
namespace {

/// Reads the propositions, such as `high?`, at the start of a line.
Props read_props(const Contract& contract, world::LineReader& in) {
  Props props = 0;
  while (!in.left().empty() && in.left()[0].ends_with('?')) {
    const std::string_view word = in.take("");
    const auto prop = contract.props.find(word.substr(0, word.size() - 1));
    if (!prop) in.fail(world::quoted(word) + " is not declared under 'props'");
    props |= Props{1} << *prop;
  }
  return props;
}

/// Returns the rest of the line, with any spaces around & taken out.
std::string read_actions(world::LineReader& in) {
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

void follow_log(Audit& audit, Contract& contract, Enforcement enforcement,
                std::string_view text, std::string_view file,
                std::string* left) {
  Monitor monitor(contract, enforcement);
  audit.note({}, Finding::Kind::violated, monitor.take_violations());
  world::LineReader in(text, file);
  Props props = 0;
  while (in.next_line()) {
    props |= read_props(contract, in);
    if (in.left().empty()) continue;
    const std::string actions = read_actions(in);
    const Finding where{.step = ++audit.steps, .line = in.line()};
    const auto change = actions.find('&') == std::string::npos
                            ? contract.change(actions)
                            : std::nullopt;
    try {
      audit.note(where, actions,
                 change
                     ? monitor.change(actions, *change)
                     : monitor.step(read_step(contract, actions, in), props));
    } catch (const Error& error) {
      in.fail(error.what());
    }
    props = 0;
  }
  audit.note({.step = audit.steps, .line = in.line()}, Finding::Kind::unmet,
             monitor.unmet(props));
  if (left != nullptr) *left = monitor.left();
}

}  // namespace

Step read_step(const Contract& contract, std::string_view text,
               const world::LineReader& in) {
  Step step;
  for (std::size_t start = 0; text != "-" && start <= text.size();) {
    const std::size_t end = std::min(text.find('&', start), text.size());
    const std::string_view name = text.substr(start, end - start);
    const auto action = contract.actions.find(name);
    if (contract.change(name) && name != text)
      in.fail("a change is a step on its own");
    if (!action)
      in.fail(world::quoted(name) + " is not declared under 'actions'");
    step.push_back(*action);
    start = end + 1;
  }
  std::ranges::sort(step);
  if (!contract.allows(step))
    in.fail(world::quoted(text) + " has actions that are exclusive");
  return step;
}

Audit audit_log(Contract& contract, Enforcement enforcement,
                std::string_view text, std::string_view file,
                std::string* left) {
  return audit_within_limits([&](Audit& audit) {
    follow_log(audit, contract, enforcement, text, file, left);
  });
}

}  // namespace mondex::contract
