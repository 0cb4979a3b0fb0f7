#include "props/search/huge_pages.hpp"

#include <sys/mman.h>

#include <new>
#include <utility>

namespace mondex::props {

HugePages::HugePages(std::size_t words) {
  const std::size_t bytes = words * sizeof(std::uint64_t);
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  madvise(start, bytes, MADV_HUGEPAGE);
  words_ = {static_cast<std::uint64_t*>(start), words};
}

HugePages::~HugePages() {
  if (!words_.empty()) munmap(words_.data(), words_.size_bytes());
}

HugePages::HugePages(HugePages&& other) noexcept
    : words_(std::exchange(other.words_, {})) {}

HugePages& HugePages::operator=(HugePages&& other) noexcept {
  std::swap(words_, other.words_);
  return *this;
}

}  // namespace mondex::props
