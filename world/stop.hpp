// A request, from a signal or a timer, that every engine should stop soon and
// say how far it came.
#pragma once

#include <atomic>

namespace mondex::world {

/// Why to stop, as a summary would say it; null while nobody has asked. It is
/// one for the whole process, as the signals that set it are.
inline std::atomic<const char*> stop_reason = nullptr;

inline bool must_stop() {
  return stop_reason.load(std::memory_order_relaxed) != nullptr;
}

}  // namespace mondex::world
