// A state with the summaries of its purses.
#pragma once

#include "props/explore/summaries.hpp"

namespace mondex::props {

/// What one purse's checks read of the other purses of a world.
struct Others {
  std::span<const LocalSummary* const> world;

  [[nodiscard]] std::size_t side(OtherSide other) const {
    return world[other.purse()]->sides()(other.place());
  }
  [[nodiscard]] Native::Value balance(OtherSide other) const {
    return world[other.purse()]->balance;
  }
};

/// The same for a world of two purses, where there is no choice to look up.
struct OnlyOther {
  Sides sides;
  Native::Value its_balance = 0;

  explicit OnlyOther(const LocalSummary& other)
      : sides(other.sides()), its_balance(other.balance) {}

  [[nodiscard]] std::size_t side(OtherSide other) const {
    return sides(other.place());
  }
  [[nodiscard]] Native::Value balance(OtherSide /*other*/) const {
    return its_balance;
  }
};

/// A search spends most of its time in short loops over the purses. They are
/// much quicker if their number is known to the compiler, as `Purses` may be.
template <std::size_t Purses = std::dynamic_extent>
struct Summarised {
  State state = 0;
  std::span<const LocalSummary* const, Purses> summaries;
  /// A world without sides is checked in full.
  bool has_sides = false;

  operator Summarised<>() const
    requires(Purses != std::dynamic_extent)
  {
    return {state, summaries, has_sides};
  }

  [[nodiscard]] const LocalSummary& of(Name n) const {
    return *summaries[n - 1];
  }

  /// Calls `use(name, summary)`.
  void for_each_purse(auto&& use) const {
    const Name purses = summaries.size();
#pragma GCC unroll 3
    for (Name n = 1; n <= purses; ++n) use(n, of(n));
  }

  /// What n's checks read of the other purses.
  [[nodiscard]] auto others(Name n) const {
    if constexpr (Purses == 2) {
      return OnlyOther(of(3 - n));
    } else {
      return Others{summaries};
    }
  }
};

}  // namespace mondex::props
