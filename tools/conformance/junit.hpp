// Writes the results of the conformance suite as JUnit XML, for a CI server.
#pragma once

#include "tools/conformance/runner.hpp"

namespace mondex::conformance {

/// The tests beyond the last result are reported as skipped.
std::string junit_xml(const std::vector<props::ConformanceTest>& suite,
                      const std::vector<TestResult>& results);

}  // namespace mondex::conformance
