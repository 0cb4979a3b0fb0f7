// An exact table of keys in a few bytes each. A key is packed, and scrambled
// into a hash of the same width in a way that can be undone.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "props/search/buckets.hpp"
#include "props/search/huge_pages.hpp"
#include "props/search/packing.hpp"

namespace mondex::props {

/// It holds keys below 2^60, each with the depth at which it was first added.
/// One thread at a time may use it.
class CompactTable {
 public:
  static constexpr int kKeyBits = 60;

  struct Shape {
    std::size_t buckets = 0;  ///< from 16 to 2^32
    std::uint64_t used = 0;   ///< each bit that a key may have
    int depth_bits = 6;

    bool operator==(const Shape&) const = default;
  };

  /// It hears of a wish for more bytes, and may refuse by throwing.
  using Grant = std::function<void(std::size_t bytes)>;

  /// Throws std::bad_alloc.
  CompactTable(const Shape& shape, const Grant& grant);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// The shape that it needs to take this many more keys, with these bits.
  [[nodiscard]] Shape shape_for(std::size_t keys, std::uint64_t used,
                                std::size_t depth) const;

  /// Adds the keys, and says of each whether it was new. False means that one
  /// found no room, so the call must be repeated on a larger copy.
  bool insert(std::span<const std::uint64_t> keys, std::size_t depth,
              std::span<std::uint8_t> is_new);
  /// Fills an empty table from another, with the same meaning of false.
  bool insert(const CompactTable& other);

  /// Visits the keys of one depth until `found` is true, and says if it was.
  bool any_of(std::size_t depth,
              const std::function<bool(std::uint64_t)>& found) const;

 private:
  bool any_entries(auto&& found) const;
  [[nodiscard]] std::uint64_t hash_of(std::uint64_t key) const;
  [[nodiscard]] std::uint64_t key_of(std::uint64_t hash) const;

  Shape shape_;
  Packing packing_;
  int hash_bits_;
  Buckets buckets_;
  HugePages memory_;
  std::size_t size_ = 0;
};

}  // namespace mondex::props
