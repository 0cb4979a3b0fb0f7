#include "proofs/firmware/memory.hpp"

#include <algorithm>

namespace mondex::firmware {

Bits Memory::get(Address address) const {
  const auto page = pages_.find(address / kPageSize);
  return page == pages_.end() ? Bits{} : (*page->second)[address % kPageSize];
}

Memory::Page& Memory::own_page(Address address) {
  std::shared_ptr<Page>& page = pages_[address / kPageSize];
  if (!page) page = std::make_shared<Page>();
  if (page.use_count() > 1) page = std::make_shared<Page>(*page);
  return *page;
}

void Memory::set(Address address, Bits byte) {
  own_page(address)[address % kPageSize] = byte;
}

void Memory::set(Address start, std::span<const Bits> bytes) {
  while (!bytes.empty()) {
    const auto count =
        std::min<std::size_t>(bytes.size(), kPageSize - start % kPageSize);
    std::ranges::copy(bytes.first(count), &own_page(start)[start % kPageSize]);
    start += static_cast<Address>(count);
    bytes = bytes.subspan(count);
  }
}

void Memory::unset(Address start, Address end) {
  while (start < end) {
    const Address count = std::min(end - start, kPageSize - start % kPageSize);
    if (pages_.contains(start / kPageSize))
      std::fill_n(&own_page(start)[start % kPageSize], count, Bits{});
    start += count;
  }
}

std::vector<Address> Memory::set_below(Address end) const {
  std::vector<Address> addresses;
  for (const auto& [index, page] : pages_) {
    for (Address i = 0; i < kPageSize && index * kPageSize + i < end; ++i) {
      if ((*page)[i].width != 0) addresses.push_back(index * kPageSize + i);
    }
  }
  return addresses;
}

std::size_t Memory::hash() const {
  constexpr std::size_t kOdd = 0x9E3779B97F4A7C15;
  std::size_t hash = 0;
  for (const auto& [index, page] : pages_) {
    for (const Bits byte : *page) {
      if (byte.width != 0) hash = (hash + byte.payload + index) * kOdd;
    }
  }
  return hash;
}

bool Memory::every_difference(const Memory& other,
                              const std::function<bool(Address)>& test) const {
  static const Page kBlank;
  const auto passes = [&](Address index, const Page& a, const Page& b) {
    for (Address i = 0; &a != &b && i < kPageSize; ++i) {
      if (a[i] != b[i] && !test(index * kPageSize + i)) return false;
    }
    return true;
  };
  for (const auto& [index, page] : pages_) {
    const auto twin = other.pages_.find(index);
    const bool alone = twin == other.pages_.end();
    if (!passes(index, *page, alone ? kBlank : *twin->second)) return false;
  }
  return std::ranges::all_of(other.pages_, [&](const auto& entry) {
    return pages_.contains(entry.first) ||
           passes(entry.first, kBlank, *entry.second);
  });
}

}  // namespace mondex::firmware
