// Squeezes out the bits that no word has used.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace mondex::props {

/// A model's word is a few small numbers with zeros between them.
class Packing {
 public:
  /// `used` has each bit that is set in any word to be packed.
  explicit Packing(std::uint64_t used) {
    int bits = 0;
    while (used != 0) {
      const std::uint64_t lowest = used & -used;
      const std::uint64_t field = used & ~(used + lowest);
      fields_.push_back({field, std::countr_zero(field) - bits});
      bits += std::popcount(field);
      used &= ~field;
    }
  }

  [[nodiscard]] std::uint64_t pack(std::uint64_t word) const {
    std::uint64_t packed = 0;
    for (const auto& [mask, gap] : fields_) packed |= (word & mask) >> gap;
    return packed;
  }

  [[nodiscard]] std::uint64_t unpack(std::uint64_t packed) const {
    std::uint64_t word = 0;
    for (const auto& [mask, gap] : fields_) word |= packed << gap & mask;
    return word;
  }

 private:
  /// Neighbouring bits that are all used, and how many below them are not.
  struct Field {
    std::uint64_t mask;
    int gap;
  };

  std::vector<Field> fields_;
};

}  // namespace mondex::props
