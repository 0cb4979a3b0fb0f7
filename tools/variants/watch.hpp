// Ends the command with status 3 if code from a variant's file loops, crashes
// or exits. Nothing here runs unless a file has been loaded.
#pragma once

#include <functional>
#include <string>

namespace mondex::variants {

/// Sets what tells the user of a fault, just before the command ends.
void report_faults_with(std::function<void(const std::string&)> report);

/// Marks this thread as running the user's code, for as long as it exists.
class Running {
 public:
  /// `what` is the subject of the message, as in "the rule for val".
  explicit Running(const std::string& what);
  ~Running();
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;

  /// Ends the command. The cause goes after the subject.
  [[noreturn]] static void fail(const char* cause);

 private:
  const std::string* outer_;
};

}  // namespace mondex::variants
