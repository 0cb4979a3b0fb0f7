// Writes a run as a scenario file.
#include <fmt/format.h>

#include "world/scenario/scenario.hpp"

namespace mondex::world {

std::string write_scenario(const Scenario& scenario) {
  std::string file = "limits " + text(scenario.limits) + "\n";
  for (const auto& [n, label] : scenario.labels.by_name()) {
    const auto purse = scenario.balances.find(n);
    file += purse == scenario.balances.end()
                ? fmt::format("stranger {}\n", label)
                : fmt::format("purse {} {}\n", label, purse->second);
  }
  file += "\n";
  for (const Expectation& e : scenario.expectations) file += e.text + "\n";
  for (const Line& line : scenario.lines) {
    file += scenario.labels.text(line.step) + "\n";
    for (const Expectation& e : line.expectations) file += e.text + "\n";
  }
  return file;
}

}  // namespace mondex::world
