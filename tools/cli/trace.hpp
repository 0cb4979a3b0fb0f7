// How a command hands over a run that breaks the purse.
#pragma once

#include <string>

#include "tools/cli/output.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::cli {

struct Trace {
  world::Replay replay;
  std::string file;
  std::string command;  ///< replays the file

  /// Saves the run as `file`, or as a new temporary file if that is empty.
  static Trace save(const world::Scenario& run, const std::string& variant,
                    std::string file);

  void print() const;
  void add_to(Json& report) const;
};

}  // namespace mondex::cli
