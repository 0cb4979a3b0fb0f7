#include "props/search/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>
#include <new>
#include <utility>

namespace mondex::props {

HugePages::HugePages(std::size_t bytes) {
  constexpr std::size_t kHugePage = 2U << 20U;
  std::size_t room = bytes + kHugePage;
  void* start = mmap(nullptr, room, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  mapped_ = {static_cast<std::uint8_t*>(start), room};
  std::align(kHugePage, bytes, start, room);
  bytes_ = {static_cast<std::uint8_t*>(start), bytes};
  madvise(start, bytes, MADV_HUGEPAGE);
  // A page that is read before it is written faults twice, and stops every
  // core.
  madvise(start, bytes, MADV_POPULATE_WRITE);
}

HugePages::~HugePages() {
  if (!mapped_.empty()) munmap(mapped_.data(), mapped_.size());
}

HugePages::HugePages(HugePages&& other) noexcept
    : mapped_(std::exchange(other.mapped_, {})),
      bytes_(std::exchange(other.bytes_, {})) {}

HugePages& HugePages::operator=(HugePages&& other) noexcept {
  std::swap(mapped_, other.mapped_);
  std::swap(bytes_, other.bytes_);
  return *this;
}

}  // namespace mondex::props
