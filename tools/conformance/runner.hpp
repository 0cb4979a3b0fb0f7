// Runs the conformance suite on a card.
#pragma once

#include <functional>

#include "props/conformance/suite.hpp"
#include "tools/transport/link.hpp"
#include "world/verdict.hpp"

namespace mondex::conformance {

struct TestResult {
  world::Verdict verdict = world::Verdict::holds;
  /// The test needs other terms, and the reset gave the usual test card.
  bool skipped = false;
  /// The reset failed, or did not give the test card.
  bool bad_set_up = false;
  /// How many of its wrong commands the link had no way to send.
  std::size_t left_out = 0;
  std::string difference;
  /// The steps up to the difference, with their APDUs as comments.
  std::string scenario;
  /// The last few of those, with every command that was sent among them.
  std::string last_steps;
};

/// Makes the card a new one, on these terms if it can, and connects to it.
using NewCard = std::function<std::unique_ptr<transport::Link>(const Purse<>&)>;

/// It stops after a test in which the card is silent or cannot be reset, and
/// keeps the results so far.
std::vector<TestResult> run_suite(
    const std::vector<props::ConformanceTest>& suite, const NewCard& new_card);

}  // namespace mondex::conformance
