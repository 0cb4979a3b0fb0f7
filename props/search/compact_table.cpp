#include "props/search/compact_table.hpp"

#include <array>

namespace mondex::props {
namespace {

using Added = Buckets::Added;
using Entry = Buckets::Entry;

/// Nearly every look misses the cache, so a bucket is fetched this many ahead.
constexpr std::size_t kAhead = 32;
/// Probes get long beyond this share of the slots.
constexpr std::size_t kFullPercent = 85;

/// Their product is 1 modulo any power of two, so each undoes the other.
constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
constexpr std::uint64_t kInverse = 0xF1DE83E19937733D;
static_assert(kOdd * kInverse == 1);

/// With the inverse factor, it gives the word back.
std::uint64_t scramble(std::uint64_t word, std::uint64_t factor, int bits) {
  const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
  word = word * factor & mask;
  word ^= word >> (static_cast<unsigned>(bits) + 1) / 2;
  return word * factor & mask;
}

int hash_bits_for(const CompactTable::Shape& shape) {
  return std::max(std::popcount(shape.used), width_of(shape.buckets));
}

std::size_t rest_bytes_for(const CompactTable::Shape& shape) {
  return Buckets::rest_bytes(shape.buckets, hash_bits_for(shape),
                             shape.depth_bits);
}

/// A new bit changes every hash, which is costly. So each of a word's numbers
/// gets room to grow, as far as the slots have bits to spare.
CompactTable::Shape with_spare_bits(CompactTable::Shape shape) {
  for (;;) {
    CompactTable::Shape wider = shape;
    wider.used |= shape.used << 1U & ones(CompactTable::kKeyBits);
    if (wider == shape || rest_bytes_for(wider) > rest_bytes_for(shape))
      return shape;
    shape = wider;
  }
}

HugePages granted(std::size_t bytes, const CompactTable::Grant& grant) {
  grant(bytes);
  return HugePages(bytes);
}

}  // namespace

CompactTable::CompactTable(const Shape& shape, const Grant& grant)
    : shape_(shape),
      packing_(shape.used),
      hash_bits_(hash_bits_for(shape)),
      buckets_(shape.buckets, hash_bits_, shape.depth_bits),
      memory_(granted(buckets_.bytes(), grant)) {
  buckets_.place_at(memory_.bytes().data());
}

auto CompactTable::shape_for(std::size_t keys, std::uint64_t used,
                             std::size_t depth) const -> Shape {
  Shape next = shape_;
  next.used |= used;
  next.depth_bits = std::max(next.depth_bits, width_of(depth));
  while ((size_ + keys) * 100 > next.buckets * Buckets::kSlots * kFullPercent ||
         rest_bytes_for(next) > Buckets::kMaxRestBytes) {
    next.buckets *= 2;
  }
  return next.used == shape_.used ? next : with_spare_bits(next);
}

std::uint64_t CompactTable::hash_of(std::uint64_t key) const {
  return scramble(packing_.pack(key), kOdd, hash_bits_);
}

std::uint64_t CompactTable::key_of(std::uint64_t hash) const {
  return packing_.unpack(scramble(hash, kInverse, hash_bits_));
}

[[gnu::flatten]] bool CompactTable::insert(std::span<const std::uint64_t> keys,
                                           std::size_t depth,
                                           std::span<std::uint8_t> is_new) {
  thread_local std::vector<std::uint64_t> kept;
  kept.resize(keys.size() + kAhead);
  const std::span hashes(kept);
  for (std::size_t i = 0; i < keys.size(); ++i) hashes[i] = hash_of(keys[i]);
  std::ranges::fill(hashes.last(kAhead), 0);

  const Buckets buckets = buckets_;
  for (const std::uint64_t hash : hashes.first(kAhead)) buckets.prefetch(hash);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    buckets.prefetch(hashes[i + kAhead]);
    const Added added = buckets.add(hashes[i], depth);
    if (added == Added::no_room) return false;
    if (added == Added::yes) {
      is_new[i] = 1;
      ++size_;
    }
  }
  return true;
}

/// Calls `found` with the entries of a few buckets at a time, until it is true.
bool CompactTable::any_entries(auto&& found) const {
  constexpr std::size_t kBuckets = 16;
  std::array<Entry, kBuckets * Buckets::kSlots> entries{};
  const Buckets buckets = buckets_;
  for (std::size_t index = 0; index < shape_.buckets;) {
    Entry* end = entries.data();
    const std::size_t last = std::min(index + kBuckets, shape_.buckets);
    for (; index < last; ++index) end = buckets.read(index, end);
    if (found(std::span(entries.data(), end))) return true;
  }
  return false;
}

[[gnu::flatten]] bool CompactTable::insert(const CompactTable& other) {
  size_ = other.size_;
  // The same hashes come in the order of their buckets, and need no prefetch.
  const bool same_hashes =
      shape_.used == other.shape_.used && hash_bits_ == other.hash_bits_;
  const Buckets to = buckets_;
  return !other.any_entries([&](std::span<Entry> entries) {
    if (!same_hashes) {
      for (Entry& each : entries)
        to.prefetch(each.hash = hash_of(other.key_of(each.hash)));
    }
    for (const auto [hash, depth] : entries) {
      if (to.add(hash, depth, true) == Added::no_room) return true;
    }
    return false;
  });
}

bool CompactTable::any_of(
    std::size_t depth, const std::function<bool(std::uint64_t)>& found) const {
  return any_entries([&](std::span<const Entry> entries) {
    return std::ranges::any_of(entries, [&](const Entry& each) {
      return each.depth == depth && found(key_of(each.hash));
    });
  });
}

}  // namespace mondex::props
