// The domain in which the rules and the format run on bit-vectors, to be
// compared with machine code.
#pragma once

#include <array>
#include <concepts>

#include "proofs/firmware/bits/bit_solver.hpp"
#include "purse/purse.hpp"

namespace mondex::firmware {

/// While one exists, each branch on a Bool in this thread asks its function.
class Branching {
 public:
  explicit Branching(const Decide& decide) { current = &decide; }
  ~Branching() { current = nullptr; }
  Branching(const Branching&) = delete;
  Branching& operator=(const Branching&) = delete;

  static bool decide(Bit condition) {
    return condition.is_number() ? condition.is(1) : (*current)(condition);
  }

 private:
  static inline thread_local const Decide* current = nullptr;
};

struct Bool {
  Bit bit;

  Bool(std::same_as<bool> auto value) : bit(truth(value)) {}
  explicit Bool(Bit made) : bit(made) {}

  explicit operator bool() const { return Branching::decide(bit); }
  Bool operator!() const { return Bool(~bit); }
};

// The overloads below would otherwise hide the native ones.
using mondex::all;
using mondex::any;

template <class... B>
  requires(std::same_as<B, Bool> || ...)
Bool all(const B&... terms) {
  return Bool((Bool(terms).bit & ...));
}

template <class... B>
  requires(std::same_as<B, Bool> || ...)
Bool any(const B&... terms) {
  return Bool((Bool(terms).bit | ...));
}

inline Bool implies(Bool a, Bool b) { return any(!a, b); }

/// An unsigned number of N parts of 32 bits, the lowest first. It wraps.
template <std::size_t N>
struct Word {
  std::array<Bits, N> parts;

  Word() { parts.fill(number(0)); }
  template <class T>
    requires std::integral<T> || std::is_enum_v<T>
  Word(T value) : Word() {
    auto rest = static_cast<std::uint64_t>(value);
    for (Bits& part : parts) {
      part = number(static_cast<std::uint32_t>(rest));
      rest >>= 32U;
    }
  }

  friend Bool operator==(const Word& a, const Word& b) {
    return Bool(equal(a.parts, b.parts));
  }
  friend Bool operator<(const Word& a, const Word& b) {
    Bit below = truth(false);
    for (std::size_t i = 0; i < N; ++i) {
      below = less(a.parts[i], b.parts[i]) |
              (equal(a.parts[i], b.parts[i]) & below);
    }
    return Bool(below);
  }
  friend Bool operator!=(const Word& a, const Word& b) { return !(a == b); }
  friend Bool operator>(const Word& a, const Word& b) { return b < a; }
  friend Bool operator<=(const Word& a, const Word& b) { return !(b < a); }
  friend Bool operator>=(const Word& a, const Word& b) { return !(a < b); }

  Word& operator+=(const Word& b) {
    Bit carry = truth(false);
    for (std::size_t i = 0; i < N; ++i) {
      const Bits a = parts[i];
      parts[i] = a + b.parts[i] + zero_extend(carry);
      carry = if_then_else(carry, ~less(a, parts[i]), less(parts[i], a));
    }
    return *this;
  }
  Word& operator-=(const Word& b) {
    Bit borrow = truth(false);
    for (std::size_t i = 0; i < N; ++i) {
      const Bits a = parts[i];
      const Bits amount = b.parts[i];
      parts[i] = a - amount - zero_extend(borrow);
      borrow = if_then_else(borrow, ~less(amount, a), less(a, amount));
    }
    return *this;
  }
  friend Word operator+(Word a, const Word& b) { return a += b; }
  friend Word operator-(Word a, const Word& b) { return a -= b; }

  /// The same number, with room for the specification's sums.
  friend Word<N + 1> wide(const Word& a) {
    Word<N + 1> wider;
    std::ranges::copy(a.parts, wider.parts.begin());
    return wider;
  }
};

struct BitVectors {
  using Bool = firmware::Bool;
  using Name = Word<2>;
  using Value = Word<2>;
  using Seq = Word<1>;
  using Count = Word<1>;
  template <class E>
  using Enum = Word<1>;

  /// It branches on an index, so that each record stays plain bytes, as it
  /// does in machine code.
  template <class T>
  struct Slots {
    std::array<T, kLogSlots> items{};

    [[nodiscard]] T get(const Count& index) const {
      return items[std::min(value_of(index), kLogSlots - 1)];
    }

    void set(const Count& index, const T& item) {
      const std::uint32_t place = value_of(index);
      if (place < kLogSlots) items[place] = item;
    }

    static std::uint32_t value_of(const Count& index) {
      std::uint32_t value = 0;
      while (value < kLogSlots && index != value) ++value;
      return value;
    }
  };

  // The rest is what spec/format.hpp needs.

  using Byte = Bits;

  static Bool same_bytes(std::span<const Byte> a, std::span<const Byte> b) {
    return Bool(equal(a, b));
  }

  /// Byte 0 is the lowest.
  template <std::size_t N>
  static Byte byte_of(const Word<N>& word, std::size_t index) {
    return extract(word.parts[index / 4], 8 * (index % 4), 8);
  }

  /// Makes the word 256 times as large, and adds the byte.
  template <std::size_t N>
  static void shift_in(Word<N>& word, Byte byte) {
    for (Bits& part : word.parts) {
      const Byte out = extract(part, 24, 8);
      part = concat(extract(part, 0, 24), byte);
      byte = out;
    }
  }
};

template <class Test>
Bool any_record(const Log<BitVectors>& log, Test test) {
  Bool found = false;
  for (std::uint32_t i = 0; i < kLogSlots; ++i) {
    const Word<1> index = i;
    found =
        any(found, all(index < log.size, test(index, log.records.items[i])));
  }
  return found;
}

}  // namespace mondex::firmware
