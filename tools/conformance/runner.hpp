// Runs the conformance suite on a card.
#pragma once

#include "props/conformance/generator.hpp"
#include "tools/transport/socket.hpp"
#include "world/verdict.hpp"

namespace mondex::card {

struct TestResult {
  world::Verdict verdict = world::Verdict::holds;
  std::string difference;
  /// The steps up to the difference, with their APDUs as comments.
  std::string scenario;
};

/// Runs the shell command `reset` before each test. It stops after a test in
/// which the card is silent. Throws BadInput if the reset does not give the
/// test card.
std::vector<TestResult> run_suite(
    const std::vector<props::ConformanceTest>& suite,
    const std::string& address, const std::string& reset, Duration timeout);

}  // namespace mondex::card
