// Random choices that favour the edges of a range.
#pragma once

#include <rapidcheck/Random.h>

#include <algorithm>
#include <initializer_list>
#include <vector>

namespace mondex::props {

class Dice {
 public:
  explicit Dice(const rc::Random& random) : random_(random) {}

  /// Any number from 0 to `max`.
  template <class T>
  T up_to(T max) {
    return static_cast<T>(
        __uint128_t{random_.next()} * (__uint128_t{max} + 1) >> 64U);
  }

  bool one_in(unsigned n) { return up_to(n - 1) == 0; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[up_to(choices.size() - 1)];
  }

  /// A number from 0 to `max` that is mostly at or near one of the two.
  template <class T>
  T edgy(T max) {
    const T little = std::min(max, up_to<T>(3));
    return one_of<T>({little, little, max - little, max, up_to(max)});
  }

  template <class List>
  const auto& any_of(const List& list) {
    return list[up_to(list.size() - 1)];
  }

  /// An item that is mostly one of the last few.
  template <class T>
  T recent(const std::vector<T>& list) {
    const std::size_t reach =
        one_in(3) ? list.size() : std::min<std::size_t>(list.size(), 4);
    return list[list.size() - 1 - up_to(reach - 1)];
  }

 private:
  rc::Random random_;
};

}  // namespace mondex::props
