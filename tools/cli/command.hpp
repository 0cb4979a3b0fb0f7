// What each command of `mondex` provides.
#pragma once

#include <memory>

#include "tools/cli/flags.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

struct Command {
  virtual ~Command() = default;

  /// Binds each flag to a member. Every command is declared on every start,
  /// so this must do no real work.
  virtual void declare(Flags& flags) = 0;

  /// Runs once the flags have been read. If `json` is set, it prints one object
  /// with `print_json` and nothing else on standard output. It may throw
  /// instead, and then the caller prints the object.
  [[nodiscard]] virtual Exit run() const = 0;

  /// Does it change cards or books? Its exit status then says what was done,
  /// even if its output cannot be written.
  [[nodiscard]] virtual bool moves_money() const { return false; }

  bool json = false;
};

using CommandPtr = std::unique_ptr<Command>;

}  // namespace mondex::cli
