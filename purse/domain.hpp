// The purse is written once, over a domain that supplies numbers and truth
// values. This is the domain that a card runs. The prover has another, in
// which the same types stand for Z3 terms.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>

// Marks a function that makes a card larger if it is inlined. A build for speed
// is still free to inline it.
#ifdef __OPTIMIZE_SIZE__
#define MONDEX_OUT_OF_LINE [[gnu::noinline]]
#else
#define MONDEX_OUT_OF_LINE
#endif

namespace mondex {

/// The largest exception log that a purse can have.
inline constexpr std::uint32_t kLogSlots = 8;

struct Native {
  using Bool = bool;
  using Name = std::uint64_t;
  using Value = std::uint64_t;
  using Seq = std::uint32_t;
  using Count = std::uint32_t;

  template <class E>
  using Enum = E;

  /// The prover shows that the purse never indexes past the end. The checks
  /// here keep a faulty variant inside its own memory while it is studied.
  template <class T>
  struct Slots {
    std::array<T, kLogSlots> items{};

    [[nodiscard]] constexpr T get(Count index) const {
      return items[index < kLogSlots ? index : kLogSlots - 1];
    }

    constexpr void set(Count index, const T& item) {
      if (index < kLogSlots) items[index] = item;
    }
  };
};

// Unlike && and ||, these evaluate every operand, so they do not branch.
constexpr bool all(std::same_as<bool> auto... terms) { return (terms && ...); }
constexpr bool any(std::same_as<bool> auto... terms) { return (terms || ...); }

}  // namespace mondex
