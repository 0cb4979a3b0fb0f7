// Memory for many small lists that all live as long as a search.
#pragma once

#include <memory_resource>
#include <span>
#include <vector>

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

}  // namespace mondex::props
