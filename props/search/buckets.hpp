// How a hash is kept in a table that stores only what its place does not imply.
//
// A hash's high bits choose its home bucket, so a slot needs only the low bits
// and how far it is from that home. The idea is Cleary's ("Compact hash tables
// using bidirectional linear probing", 1984). A bucket has eight slots, and
// lays out each of their two parts together:
//
//   rest    the other low bits, the number of the probe that led here, and the
//           depth
//   tag     one byte: a bit that says "taken", and the hash's lowest seven
//
// So one comparison of words looks at all eight tags.
#pragma once

#include <algorithm>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cstdint>

namespace mondex::props {

constexpr std::uint64_t ones(int bits) {
  return bits == 0 ? 0 : UINT64_MAX >> (64 - bits);
}

constexpr int width_of(std::uint64_t number) {
  return static_cast<int>(std::bit_width(number));
}

/// It does not own its memory, so a loop can keep a copy of it in registers.
class Buckets {
 public:
  static constexpr std::size_t kSlots = 8;
  enum class Added : std::uint8_t { no, yes, no_room };

  static constexpr std::size_t kMaxRestBytes = 8;

  static std::size_t rest_bytes(std::size_t count, int hash_bits,
                                int depth_bits) {
    const int above_tag = hash_bits - width_of(count / 2) - kTagBits;
    const int bits = std::max(above_tag, 0) + kProbeBits + depth_bits;
    return static_cast<std::size_t>(bits + 7) / 8;
  }

  /// There are 16 to 2^32 buckets, more hashes than buckets, and at least four
  /// bits of depth.
  Buckets(std::size_t count, int hash_bits, int depth_bits)
      : count_(count),
        unused_bits_(64 - hash_bits),
        depth_bits_(depth_bits),
        low_mask_(ones(hash_bits - width_of(count / 2))),
        hashes_per_bucket_((__uint128_t{1} << (64 + hash_bits)) / count),
        rest_bytes_(rest_bytes(count, hash_bits, depth_bits)),
        rest_mask_(ones(8 * static_cast<int>(rest_bytes_))),
        bucket_bytes_(kSlots * (1 + rest_bytes_)) {}

  [[nodiscard]] std::size_t bytes() const { return count_ * bucket_bytes_; }
  void place_at(std::uint8_t* zeroed) { memory_ = zeroed; }

  // GCC would drop a call that only prefetches, as one that has no effect.
  [[gnu::always_inline]] void prefetch(std::uint64_t hash) const {
    const std::uint8_t* start = bucket(home_of(hash));
    __builtin_prefetch(start, 1);
    __builtin_prefetch(start + bucket_bytes_ - 1, 1);
  }

  /// If the hash is `known_new`, it is not looked for.
  [[nodiscard]] Added add(std::uint64_t hash, std::uint64_t depth,
                          bool known_new = false) const {
    const std::uint64_t tag = kTaken | (hash & low_mask_ & ones(kTagBits));
    const std::uint64_t high = (hash & low_mask_) >> kTagBits << kProbeBits;
    std::size_t index = home_of(hash);
    for (std::uint64_t probe = 0; probe <= ones(kProbeBits);) {
      std::uint8_t* start = bucket(index);
      const std::uint64_t tags = boost::endian::load_little_u64(tags_in(start));
      for (auto same = known_new ? 0 : matching(tags, tag); same != 0;
           same &= same - 1) {
        if (load_rest(start, first_of(same)) >> depth_bits_ == high + probe)
          return Added::no;
      }
      if (const std::size_t slot = taken_in(tags); slot < kSlots) {
        // A rest is stored as a whole word. What is too much falls on empty
        // slots, or on the tags, which are therefore stored after it.
        boost::endian::store_little_u64(start + slot * rest_bytes_,
                                        (high + probe) << depth_bits_ | depth);
        boost::endian::store_little_u64(tags_in(start), tags | tag << 8 * slot);
        return Added::yes;
      }
      index += ++probe;
      while (index >= count_) index -= count_;
    }
    return Added::no_room;
  }

  struct Entry {
    std::uint64_t hash;
    std::uint64_t depth;
  };

  /// Writes what one bucket holds, and returns the end of that.
  Entry* read(std::size_t index, Entry* out) const {
    std::uint8_t* start = bucket(index);
    const std::uint64_t at_home = least_hash(index);
    for (std::uint64_t tags = boost::endian::load_little_u64(tags_in(start));
         tags != 0; tags >>= 8U, start += rest_bytes_) {
      const std::uint64_t whole = load_rest(start, 0);
      const std::uint64_t rest = whole >> depth_bits_;
      const std::uint64_t probe = rest & ones(kProbeBits);
      const std::uint64_t least =
          probe == 0 ? at_home : least_hash(home_before(index, probe));
      // The hashes that share a home are consecutive, and so few that no two
      // have the same low bits.
      const std::uint64_t low =
          rest >> kProbeBits << kTagBits | (tags & ones(kTagBits));
      *out++ = {least + ((low - least) & low_mask_), whole & ones(depth_bits_)};
    }
    return out;
  }

 private:
  static constexpr int kTagBits = 7;
  static constexpr int kProbeBits = 5;
  static constexpr std::uint64_t kTaken = 0x80;
  static constexpr std::uint64_t kEachByte = 0x0101010101010101;
  static constexpr std::uint64_t kEachTaken = kEachByte * kTaken;

  std::uint64_t load_rest(const std::uint8_t* start, std::size_t slot) const {
    const std::uint8_t* at = start + slot * rest_bytes_;
    return boost::endian::load_little_u64(at) & rest_mask_;
  }

  std::uint8_t* tags_in(std::uint8_t* start) const {
    return start + kSlots * rest_bytes_;
  }

  /// The highest bit of each byte of `tags` that equals `tag`.
  static std::uint64_t matching(std::uint64_t tags, std::uint64_t tag) {
    const std::uint64_t differ = tags ^ tag * kEachByte;
    return ~(((differ & ~kEachTaken) + ~kEachTaken) | differ) & kEachTaken;
  }

  static std::size_t first_of(std::uint64_t slots) {
    return static_cast<std::size_t>(std::countr_zero(slots)) / 8;
  }

  /// The slots fill in order.
  static std::size_t taken_in(std::uint64_t tags) {
    return first_of(~tags & kEachTaken);
  }

  [[nodiscard]] std::size_t home_of(std::uint64_t hash) const {
    const __uint128_t fraction = hash << unused_bits_;
    return static_cast<std::size_t>(fraction * count_ >> 64U);
  }

  [[nodiscard]] std::uint8_t* bucket(std::size_t index) const {
    return memory_ + index * bucket_bytes_;
  }

  /// The home from which this many probes lead to a bucket.
  [[nodiscard]] std::size_t home_before(std::size_t index,
                                        std::uint64_t probes) const {
    const std::size_t away = probes * (probes + 1) / 2;
    while (index < away) index += count_;
    return index - away;
  }

  [[nodiscard]] std::uint64_t least_hash(std::size_t home) const {
    return static_cast<std::uint64_t>(
        (home * hashes_per_bucket_ + UINT64_MAX) >> 64U);
  }

  std::uint8_t* memory_ = nullptr;
  std::size_t count_;
  int unused_bits_;
  int depth_bits_;
  std::uint64_t low_mask_;  ///< The bits that a hash's home does not imply.
  /// It has 64 bits after the point, which is exact enough for 2^32 buckets.
  __uint128_t hashes_per_bucket_;
  std::size_t rest_bytes_;
  std::uint64_t rest_mask_;
  std::size_t bucket_bytes_;
};

}  // namespace mondex::props
