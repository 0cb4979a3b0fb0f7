// Saves a run that breaks the purse, and tells the user how to see it again.
#pragma once

#include <string>

#include "tools/cli/output.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::cli {

struct Trace {
  world::Scenario run;
  world::Checks checks{};
  world::Replay replay;
  std::string change;  ///< What the variant changes.
  std::string file;
  std::string command;  ///< This shell command replays the file.

  /// Saves the run as `file`, or as a new temporary file if that is empty.
  static Trace save(const world::Scenario& run, const std::string& variant,
                    std::string file,
                    world::Checks checks = world::Checks::all);

  void print() const;
  void add_to(Json& report) const;
};

}  // namespace mondex::cli
