// The ways in which work ends without its answer. A std::logic_error is a fault
// of our own.
#pragma once

#include <stdexcept>

namespace mondex::world {

/// The user's flags or files are at fault. The text names the cause.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The input is sound, but what it asks cannot be done now. Nothing has
/// changed.
class Refused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A limit on size, work or time was reached, or the user asked to stop. The
/// text says which.
class Inconclusive : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace mondex::world
