// Long conformance tests. They reach what the graph of one small purse lacks:
// a card's memory of earlier commands, its storage, its parser and its words.
#pragma once

#include "props/conformance/suite.hpp"

namespace mondex::props {

/// Each takes the card through every operation, and does something more around
/// each step: repeats it, cuts the power, or sends it spoilt first.
std::vector<ConformanceTest> tests_of_each_command(const Purse<>& card,
                                                   const Mac& mac);

/// The balance crosses each byte boundary and sign bit, in both directions.
ConformanceTest large_amounts(const Purse<>& card, const Mac& mac);
/// The counter does likewise by the start `first`, and then reaches its limit.
ConformanceTest large_counters(const Purse<>& card, const Mac& mac,
                               spec::Op first);
/// The log is filled, read and cleared, with records that differ in one byte.
ConformanceTest full_log(const Purse<>& card, const Mac& mac);

ConformanceTest random_run(const Purse<>& card, const Mac& mac,
                           std::uint64_t seed);

}  // namespace mondex::props
