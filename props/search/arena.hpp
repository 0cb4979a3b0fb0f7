// Memory for many small lists that all live as long as a search.
#pragma once

#include <algorithm>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "props/search/numbering.hpp"

namespace mondex::props {

/// One thread at a time may use it.
class Arena {
 public:
  void* allocate(std::size_t bytes) {
    return memory_.allocate(bytes, alignof(void*));
  }

  template <class T>
  std::span<const T> keep(const std::vector<T>& items) {
    T* copy =
        std::pmr::polymorphic_allocator<T>(&memory_).allocate(items.size());
    std::uninitialized_copy(items.begin(), items.end(), copy);
    return {copy, items.size()};
  }

 private:
  std::pmr::monotonic_buffer_resource memory_;
};

/// Keeps one copy of each different list of integers. All have one length.
template <class T>
class SharedLists {
 public:
  const T* keep(const std::vector<T>& list, Arena& arena) {
    const std::string_view bytes(reinterpret_cast<const char*>(list.data()),
                                 list.size() * sizeof(T));
    return kept_[numbers_.number_of(
        std::hash<std::string_view>{}(bytes),
        [&](std::uint32_t i) {
          return std::equal(list.begin(), list.end(), kept_[i]);
        },
        [&](std::uint32_t) { kept_.push_back(arena.keep(list).data()); })];
  }

 private:
  Numbering numbers_;
  std::vector<const T*> kept_;
};

}  // namespace mondex::props
