// Conformance tests that are generated from the graph of the model purse.
#pragma once

#include "props/conformance/suite.hpp"

namespace mondex::props {

/// A goal is "operation in status: outcome", alone or with the mismatch or
/// boundary that the step meets. Each reachable goal is in one test, at the end
/// of a shortest path to it.
std::vector<ConformanceTest> tests_for_goals(const Mac& mac);

}  // namespace mondex::props
