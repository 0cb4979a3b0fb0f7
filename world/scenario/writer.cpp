// Writes a run as a scenario file.
#include <fmt/format.h>

#include "world/scenario/scenario.hpp"

namespace mondex::world {

std::string write_step(const Line& line, const Labels& labels) {
  const spec::Step<>& step = line.step;
  if (line.latest == Kind::none && !line.latest_clear) return labels.text(step);
  if (step.op != spec::Op::lose) {
    const bool by_issuer =
        labels.table()[step.op].by == spec::Performer::issuer;
    return fmt::format(
        fmt::runtime(by_issuer ? "issuer {1} {0}{2}" : "{0} {1}{2}"),
        labels.text(step.actor), labels.word(step.op),
        labels.own_arguments(step));
  }
  return fmt::format("lose {}",
                     line.latest_clear ? "clear" : labels.word(line.latest));
}

std::string write_scenario(const Scenario& scenario) {
  std::string file = "limits " + text(scenario.limits) + "\n";
  for (const auto& [n, label] : scenario.labels.by_name()) {
    const auto purse = scenario.balances.find(n);
    const char* other = scenario.stolen.contains(n) ? "stolen" : "stranger";
    file += purse == scenario.balances.end()
                ? fmt::format("{} {}\n", other, label)
                : fmt::format("purse {} {}\n", label, purse->second);
  }
  file += "\n";
  for (const Expectation& e : scenario.expectations) file += e.text + "\n";
  for (const Line& line : scenario.lines) {
    file += write_step(line, scenario.labels) + "\n";
    for (const Expectation& e : line.expectations) file += e.text + "\n";
  }
  return file;
}

}  // namespace mondex::world
