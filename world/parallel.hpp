// The one way in which the engines share work among threads.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <vector>

namespace mondex::world {

/// Calls `work` with each number below `count`, and passes on what it throws.
/// The numbers are handed out in order, and the caller is one of the threads.
inline void in_parallel(std::size_t count, std::size_t threads,
                        const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_work = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  // If the system has no thread to give, the others do that one's share.
  constexpr auto kIfPossible = std::launch::async | std::launch::deferred;
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min(threads, count))
    others.push_back(std::async(kIfPossible, take_work));
  take_work();
  for (auto& other : others) other.get();
}

}  // namespace mondex::world
