// Reads standard input a line at a time: with editing and history from a
// person, and as it comes from a pipe.
#pragma once

#include <optional>
#include <sstream>
#include <string>

namespace mondex::io {

class Prompt {
 public:
  Prompt();

  [[nodiscard]] bool has_person() const { return has_person_; }

  /// Returns the line as `decode_text` gives it, or nothing at the end. Throws
  /// BadInput for a line that is no text, and can then go on with the next.
  std::optional<std::string> read_line(const char* prompt);

 private:
  std::optional<std::string> piped_line();

  bool has_person_;
  bool after_return_ = false;  ///< A line feed may follow, and ends no line.
  /// A file is read whole, since its encoding shows only at its start.
  std::optional<std::istringstream> file_;
};

}  // namespace mondex::io
