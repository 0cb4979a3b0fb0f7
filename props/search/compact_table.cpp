#include "props/search/compact_table.hpp"

#include <array>

namespace mondex::props {
namespace {

using Added = Buckets::Added;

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
  const Buckets buckets = buckets_;
  std::array<std::uint64_t, kAhead> hashes{};
  for (std::size_t i = 0; i < keys.size() + kAhead; ++i) {
    std::uint64_t& hash = hashes[i % kAhead];
    if (i >= kAhead) {
      const Added added = buckets.add(hash, depth);
      if (added == Added::no_room) return false;
      if (added == Added::yes) {
        is_new[i - kAhead] = 1;
        ++size_;
      }
    }
    if (i < keys.size()) buckets.prefetch(hash = hash_of(keys[i]));
  }
  return true;
}

[[gnu::flatten]] bool CompactTable::insert(const CompactTable& other) {
  const Buckets from = other.buckets_;
  const Buckets to = buckets_;
  const auto fails = [&](std::uint64_t hash, std::uint64_t depth) {
    return to.add(hash, depth, true) == Added::no_room;
  };
  size_ = other.size_;
  // The same hashes come in the order of their buckets, and need no prefetch.
  if (shape_.used == other.shape_.used && hash_bits_ == other.hash_bits_)
    return !from.any_of(fails);

  std::array<std::array<std::uint64_t, 2>, kAhead> waiting{};
  std::size_t count = 0;
  const auto move = [&](std::uint64_t hash, std::uint64_t depth) {
    auto& place = waiting[count % kAhead];
    if (count++ >= kAhead && fails(place[0], place[1])) return true;
    place = {hash_of(other.key_of(hash)), depth};
    to.prefetch(place[0]);
    return false;
  };
  return !from.any_of(move) &&
         std::ranges::none_of(
             std::span(waiting).first(std::min(count, kAhead)),
             [&](const auto& each) { return fails(each[0], each[1]); });
}

bool CompactTable::any_of(
    std::size_t depth, const std::function<bool(std::uint64_t)>& found) const {
  return buckets_.any_of(
      [&](std::uint64_t hash, std::uint64_t) { return found(key_of(hash)); },
      depth);
}

}  // namespace mondex::props
