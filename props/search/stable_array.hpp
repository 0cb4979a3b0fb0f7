// An array that threads can read while it grows.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

namespace mondex::props {

/// An element exists from its first use and never moves.
template <class T>
class StableArray {
 public:
  static constexpr std::size_t kChunkSize = 1024;
  static constexpr std::size_t kMaxSize = kChunkSize * 16384;

  StableArray() = default;
  StableArray(const StableArray&) = delete;
  StableArray& operator=(const StableArray&) = delete;
  ~StableArray() {
    for (const auto& chunk : chunks_) delete chunk.load();
  }

  T& operator[](std::size_t i) const {
    std::atomic<Chunk*>& slot = chunks_[i / kChunkSize];
    Chunk* chunk = slot.load(std::memory_order_acquire);
    if (chunk == nullptr) [[unlikely]]
      chunk = fill(slot);
    return (*chunk)[i % kChunkSize];
  }

 private:
  using Chunk = std::array<T, kChunkSize>;

  [[gnu::noinline]] static Chunk* fill(std::atomic<Chunk*>& slot) {
    auto made = std::make_unique<Chunk>();
    Chunk* rival = nullptr;
    return slot.compare_exchange_strong(rival, made.get()) ? made.release()
                                                           : rival;
  }

  mutable std::vector<std::atomic<Chunk*>> chunks_{kMaxSize / kChunkSize};
};

}  // namespace mondex::props
