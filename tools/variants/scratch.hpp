// A private folder in which to compile a variant's file.
#pragma once

#include <array>
#include <csignal>

#include "tools/io/file.hpp"

namespace mondex::variants {

/// While it exists, a signal that would end the command is only noted. The
/// command ends once the folder has been removed.
class Scratch {
 public:
  /// Throws BadInput.
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const io::Path& path() const { return path_; }
  /// Throws Inconclusive if a signal has asked the command to stop.
  static void check_interrupt();

  /// Makes a file, and the folders on the way to it. Returns its path.
  io::Path write(const io::Path& name, std::string_view bytes) const;
  /// A file that is not there is empty.
  [[nodiscard]] std::string read(const io::Path& name) const;

 private:
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP};

  io::Path path_;
  std::array<struct sigaction, kSignals.size()> before_{};
};

/// The bytes of a file, or none if it cannot be read.
std::string bytes_of(const io::Path& file);

}  // namespace mondex::variants
