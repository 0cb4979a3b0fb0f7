// Conformance tests for any card, generated from the graph of the model purse.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "purse/wire.hpp"
#include "world/text/labels.hpp"

namespace mondex::props {

/// Every test starts from a new card like this. Its limits are small so that a
/// few commands reach each of them.
inline constexpr std::uint64_t kTestScheme = 1;
inline constexpr Purse<> kTestCard = new_purse(1, 2, {5, 4, 2});

struct Probe {
  std::string step;  ///< as a line of a scenario; empty for an enquiry
  Apdu command;
  Apdu expected;
};

struct ConformanceTest {
  std::string name;
  std::vector<Probe> probes;
  std::set<std::string> goals;  ///< those that no earlier test covers
};

/// A goal is "operation in status: outcome", alone or with the mismatch or
/// boundary that the step meets. Each reachable goal is in one test, at the end
/// of a shortest path to it.
std::vector<ConformanceTest> conformance_suite(const Mac& mac);

/// The names that the tests use.
world::Labels suite_labels();
/// The lines of a scenario that declare them.
std::string suite_declarations();

}  // namespace mondex::props
