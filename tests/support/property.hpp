// A rapidcheck property as a Catch2 check.
#pragma once

#include <rapidcheck.h>

#include <functional>
#include "tests/support/catch.hpp"

namespace mondex::test {

/// Tries it `rounds` times in each of rapidcheck's cases.
inline void check_property(int rounds, const std::function<void()>& property) {
  const bool held = rc::check([&] {
    for (int round = 0; round < rounds; ++round) property();
  });
  CHECK(held);
}

}  // namespace mondex::test
