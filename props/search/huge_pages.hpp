// The memory of a search's hash table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace mondex::props {

/// Zeroed bytes straight from the kernel, on huge pages where it has them: a
/// hash table on small pages spends most of its time missing the TLB.
class HugePages {
 public:
  /// Throws std::bad_alloc.
  explicit HugePages(std::size_t bytes);
  ~HugePages();
  HugePages(HugePages&& other) noexcept;
  HugePages& operator=(HugePages&& other) noexcept;

  [[nodiscard]] std::span<std::uint8_t> bytes() const { return bytes_; }

 private:
  std::span<std::uint8_t> mapped_;
  std::span<std::uint8_t> bytes_;  ///< They begin where a huge page can.
};

}  // namespace mondex::props
