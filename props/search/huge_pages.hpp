// The memory of a search's hash table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace mondex::props {

/// Zeroed words straight from the kernel, on huge pages where it has them: a
/// hash table on small pages spends most of its time missing the TLB.
class HugePages {
 public:
  HugePages() = default;
  /// Throws std::bad_alloc.
  explicit HugePages(std::size_t words);
  ~HugePages();
  HugePages(HugePages&& other) noexcept;
  HugePages& operator=(HugePages&& other) noexcept;

  [[nodiscard]] std::span<std::uint64_t> words() const { return words_; }

 private:
  std::span<std::uint64_t> words_;
};

}  // namespace mondex::props
