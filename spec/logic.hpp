// The connectives of the specification, on native values. The prover overloads
// them for its terms. A specification never branches on a value, so it uses
// these, `all` and `any` in place of `if`, && and ||.
//
// A variant can call all of this, so each function must mean the same in both
// domains, even to a caller that has side effects.
#pragma once

#include <cstdint>
#include <utility>

#include "purse/purse.hpp"

namespace mondex::spec {

constexpr bool implies(bool premise, bool conclusion) {
  return !premise || conclusion;
}

/// Is it false for certain? Code that makes no sense then can be skipped.
constexpr bool is_false(bool truth) { return !truth; }

constexpr bool iff(bool a, bool b) { return a == b; }

/// The result is a copy, as it has to be on symbols.
template <class T>
constexpr T choose(bool test, const T& then, const T& otherwise) {
  return test ? then : otherwise;
}

/// Marks one of our own tests as having no side effects.
template <class Test>
struct OnlyReads : Test {};
template <class Test>
OnlyReads(Test) -> OnlyReads<Test>;

/// Does `test(index, record)` hold of some record? On symbols the test is
/// called for every slot, in use or not, and so it is here.
template <class Test>
constexpr bool any_record(const Log<>& log, Test test) {
  bool found = false;
  for (Native::Count i = 0; i < kLogSlots; ++i) {
    const Native::Count index = i;
    const bool holds = test(index, log.records.items[i]);
    found |= holds && i < log.size;
  }
  return found;
}

template <class Test>
constexpr bool any_record(const Log<>& log, OnlyReads<Test> test) {
  Native::Count index = 0;
  for (const Payment<>& record : records(log)) {
    if (test(index++, record)) return true;
  }
  return false;
}

/// Holds any sum or difference of a few machine words exactly. Sums over a
/// whole world are unbounded: see totals.hpp.
__extension__ using Wide = __int128;

constexpr Wide wide(std::uint64_t word) { return word; }

template <class D>
using Bool = typename D::Bool;
template <class D>
using Name = typename D::Name;
template <class D>
using Int = decltype(wide(std::declval<typename D::Value>()));

/// The word as a number if the test holds, otherwise 0.
template <class D>
Int<D> amount_if(const Bool<D>& test, const auto& word) {
  return choose(test, wide(word), Int<D>{0});
}

}  // namespace mondex::spec
