// Gives consecutive numbers to things that are kept elsewhere, in a few bytes
// for each.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace mondex::props {

/// One thread at a time may use it.
class Numbering {
 public:
  [[nodiscard]] std::uint32_t size() const { return size_; }

  /// The number for which `is_it` holds. If there is none, it calls `keep` with
  /// the next number, and returns that.
  std::uint32_t number_of(std::uint64_t hash, auto&& is_it, auto&& keep) {
    if (4 * std::size_t{size_} >= 3 * slots_.size()) grow();
    const auto mark = static_cast<std::uint32_t>(hash * kOdd >> 32U);
    Slot& slot = find(mark, is_it);
    if (slot.number == kNone) {
      keep(size_);
      slot = {mark, size_++};
    }
    return slot.number;
  }

 private:
  static constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Slot {
    std::uint32_t mark = 0;
    std::uint32_t number = kNone;
  };

  Slot& find(std::uint32_t mark, auto&& is_it) {
    for (std::size_t at = mark * slots_.size() >> 32U;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.number == kNone || (slot.mark == mark && is_it(slot.number)))
        return slot;
    }
  }

  void grow() {
    for (const Slot& each :
         std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (each.number != kNone)
        find(each.mark, [](std::uint32_t) { return false; }) = each;
    }
  }

  std::vector<Slot> slots_{64};
  std::uint32_t size_ = 0;
};

}  // namespace mondex::props
