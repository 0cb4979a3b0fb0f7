// The domain in which the prover runs the purse and the specification.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "proofs/smt/term.hpp"
#include "purse/domain.hpp"

namespace mondex::proofs {

/// && and || are not overloaded. They convert to `bool` and so fork the path,
/// which keeps their short circuit exactly as it is on a card.
struct Bool {
  Term term;

  Bool() : Bool(false) {}
  Bool(std::same_as<bool> auto value) : term(term::truth(value)) {}
  explicit Bool(Term made) : term(made) {}

  /// Asks the path that is being explored: see paths.hpp.
  explicit operator bool() const;
  Bool operator!() const { return Bool(term::negation(term)); }
};

/// Tells the path that is being explored of a truth that the code computes,
/// whether or not it branches on it.
Bool noted(Term truth);

// The overloads below would otherwise hide the native ones.
using mondex::all;
using mondex::any;

template <class... B>
concept SomeSymbolic = (std::same_as<B, Bool> || ...);

template <class... B>
  requires SomeSymbolic<B...>
Bool all(const B&... terms) {
  return noted(term::conjunction(std::array{Bool(terms).term...}));
}

template <class... B>
  requires SomeSymbolic<B...>
Bool any(const B&... terms) {
  return noted(term::disjunction(std::array{Bool(terms).term...}));
}

inline Bool implies(Bool a, Bool b) { return any(!a, b); }
/// On a path this is a branch, as it is natively. Elsewhere it is true only of
/// the constant.
bool is_false(Bool a);
inline Bool iff(Bool a, Bool b) { return noted(term::equal(a.term, b.term)); }

/// What the code being explored relies on; each becomes an obligation.
enum class Safety : std::uint8_t { no_wrap, in_bounds };
void require(Safety safety, Bool condition);
/// On a path, requires that the number fits in a native spec::Wide.
Term within_wide(Term number);

/// Comparisons for a type T that wraps an integer term.
template <class T>
struct Ordered {
  friend Bool operator==(T a, T b) {
    return noted(term::equal(a.term, b.term));
  }
  friend Bool operator!=(T a, T b) { return !(a == b); }
  friend Bool operator<(T a, T b) { return noted(term::less(a.term, b.term)); }
  friend Bool operator>(T a, T b) { return b < a; }
  friend Bool operator<=(T a, T b) {
    return noted(term::at_most(a.term, b.term));
  }
  friend Bool operator>=(T a, T b) { return b <= a; }
};

template <std::unsigned_integral T>
Term literal(std::integral auto value) {
  if (!std::in_range<T>(value)) {
    throw std::logic_error("the constant " + std::to_string(value) +
                           " does not fit the unsigned word that it meets");
  }
  return term::number(static_cast<T>(value));
}

/// An unbounded integer, for the specification.
struct Int : Ordered<Int> {
  Term term;

  Int() : Int(0) {}
  Int(std::integral auto value) : term(literal<std::uint64_t>(value)) {}
  explicit Int(Term made) : term(made) {}

  friend Int operator+(Int a, Int b) {
    return Int(within_wide(term::sum(a.term, b.term)));
  }
  friend Int operator-(Int a, Int b) {
    return Int(within_wide(term::difference(a.term, b.term)));
  }
};

/// A machine word. Widths do not mix without a cast. Arithmetic wraps as it
/// does on a card, and requires a proof that it never does.
template <std::unsigned_integral T>
struct Word : Ordered<Word<T>> {
  static constexpr T kMax = std::numeric_limits<T>::max();
  Term term;

  Word() : Word(0) {}
  Word(std::integral auto value) : term(literal<T>(value)) {}
  explicit Word(Term made) : term(made) {}
  template <class U>
  explicit Word(Word<U> other) : term(reduced(Int(other.term)).term) {}

  friend Int wide(Word a) { return Int(a.term); }

  friend Word operator+(Word a, Word b) {
    const Int sum(term::sum(a.term, b.term));
    return checked(sum <= kMax, sum,
                   Int(term::difference(sum.term, modulus())));
  }
  friend Word operator-(Word a, Word b) {
    const Int difference(term::difference(a.term, b.term));
    return checked(b <= a, difference,
                   Int(term::sum(difference.term, modulus())));
  }
  friend Word operator*(Word a, Word b) {
    return reduced(Int(term::product(a.term, b.term)));
  }
  friend Word operator/(Word a, Word b) {
    require(Safety::no_wrap, b != 0);
    return Word(term::quotient(a.term, b.term));
  }
  friend Word operator%(Word a, Word b) {
    require(Safety::no_wrap, b != 0);
    return Word(term::remainder(a.term, b.term));
  }
  Word& operator+=(Word b) { return *this = *this + b; }
  Word& operator-=(Word b) { return *this = *this - b; }
  Word& operator++() { return *this += 1; }
  Word& operator--() { return *this -= 1; }

 private:
  static Term modulus() {
    return term::sum(term::number(kMax), term::number(1));
  }

  static Word checked(Bool fits, Int exact, Int wrapped) {
    require(Safety::no_wrap, fits);
    return Word(term::if_then_else(fits.term, exact.term, wrapped.term));
  }

  static Word reduced(Int exact) {
    return checked(exact <= kMax, exact,
                   Int(term::remainder(exact.term, modulus())));
  }
};

template <class E>
struct Choice {
  Term term;

  Choice(E value = {})
      : term(term::number(static_cast<std::uint64_t>(value))) {}
  explicit Choice(Term made) : term(made) {}

  friend Bool operator==(Choice a, Choice b) {
    return noted(term::equal(a.term, b.term));
  }
  friend Bool operator!=(Choice a, Choice b) { return !(a == b); }
};

/// Indexed by if-then-else terms: forking on an index multiplies the paths.
template <class T>
struct SymbolicSlots {
  using Count = Word<std::uint32_t>;
  std::array<T, kLogSlots> items{};

  [[nodiscard]] T get(Count index) const {
    require(Safety::in_bounds, index < kLogSlots);
    T item = items.back();
    for (std::uint32_t i = kLogSlots - 1; i-- > 0;) {
      item = choose(index == i, items[i], item);
    }
    return item;
  }

  void set(Count index, const T& item) {
    require(Safety::in_bounds, index < kLogSlots);
    for (std::uint32_t i = 0; i < kLogSlots; ++i) {
      items[i] = choose(index == i, item, items[i]);
    }
  }
};

struct Symbolic {
  using Bool = proofs::Bool;
  using Name = Word<Native::Name>;
  using Value = Word<Native::Value>;
  using Seq = Word<Native::Seq>;
  using Count = Word<Native::Count>;
  template <class E>
  using Enum = Choice<E>;
  template <class T>
  using Slots = SymbolicSlots<T>;
};

}  // namespace mondex::proofs
