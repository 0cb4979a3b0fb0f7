// The states that a model has found, on their way into the set.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace mondex::props {

/// Any word. A model with larger states numbers them.
using State = std::uint64_t;

/// What a model wants to be told again when it expands a state. Any hint may be
/// replaced by 0.
using Hint = std::uint8_t;

struct Successor {
  State state = 0;
  Hint hint = 0;
};

/// A list that can be written past its end. So a loop can write every candidate
/// and advance only past those that it wants, with no branch to mispredict.
class Successors {
 public:
  Successors() = default;
  Successors(const Successors&) = delete;
  Successors& operator=(const Successors&) = delete;

  [[nodiscard]] std::span<Successor> all() { return {room_.data(), end_}; }

  /// Where this many more may be written. `end_at` then says which count.
  Successor* room_for(std::size_t count) {
    if (static_cast<std::size_t>(room_.data() + room_.size() - end_) < count)
        [[unlikely]]
      grow_by(count);
    return end_;
  }
  void end_at(Successor* end) { end_ = end; }

  void add(Successor one) {
    *room_for(1) = one;
    ++end_;
  }
  void clear() { end_ = room_.data(); }

  void keep_if(auto&& wanted) {
    Successor* end = room_.data();
    for (const Successor each : all()) {
      *end = each;
      end += wanted(each.state) ? 1 : 0;
    }
    end_at(end);
  }

 private:
  [[gnu::noinline]] void grow_by(std::size_t count) {
    const std::size_t size = all().size();
    room_.resize(size + std::max(count, size / 4));
    end_ = room_.data() + size;
  }

  std::vector<Successor> room_;
  Successor* end_ = nullptr;
};

}  // namespace mondex::props
