// Reads the command line, runs the command that it names and reports failures.
#pragma once

#include <span>

#include "tools/cli/command.hpp"

namespace mondex::cli {

struct MenuEntry {
  /// The words that the user types. A group comes before its commands.
  const char* name = "";
  const char* help = "";
  /// This is null for a group of commands, such as `issuer`.
  CommandPtr (*make)() = nullptr;
};

Exit run_command_line(std::span<const MenuEntry> menu, int argc, char** argv);

}  // namespace mondex::cli
