// Numbers the states of a model that do not fit in a word.
#pragma once

#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "props/search/state_set.hpp"

namespace mondex::props {

/// Threads may share it. A state is any string of bytes.
class Interner {
 public:
  State number(const std::string& bytes) {
    const std::scoped_lock lock(mutex_);
    const auto [found, added] = numbers_.try_emplace(bytes, states_.size());
    if (added) states_.push_back(&found->first);
    return found->second;
  }

  const std::string& bytes(State state) {
    const std::scoped_lock lock(mutex_);
    return *states_[state];
  }

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, State> numbers_;
  std::vector<const std::string*> states_;
};

}  // namespace mondex::props
