// Memory for searches, and how much of it there is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace mondex::props {

/// Zeroed words straight from the kernel, on huge pages where it has them: a
/// hash table on small pages spends most of its time missing the TLB.
class Pages {
 public:
  Pages() = default;
  /// Throws std::bad_alloc.
  explicit Pages(std::size_t words);
  ~Pages();
  Pages(Pages&& other) noexcept;
  Pages& operator=(Pages&& other) noexcept;

  [[nodiscard]] std::span<std::uint64_t> words() const { return words_; }

 private:
  std::span<std::uint64_t> words_;
};

/// Of this process.
std::uint64_t resident_bytes();

/// What this process could still take, within its container if it has one.
std::uint64_t free_bytes();

}  // namespace mondex::props
