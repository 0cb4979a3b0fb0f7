// The conformance suite for either kind of scheme. A card with keys of its own
// gets the purse's tests with the introductions that they need, and then the
// tests of its key layer.
#pragma once

#include "props/conformance/suite.hpp"
#include "tools/card/scheme_keys.hpp"

namespace mondex::conformance {

/// The date of the tests' block lists, and the expiry of their cards.
inline constexpr keys::Date kTestDay = 0x4E20;
inline constexpr keys::Date kTestExpiry = 0x7530;

/// Its secret is the public test key.
card::SchemeKeys test_scheme(card::Keying keying);
/// In hexadecimal.
std::string test_credentials(Native::Name card);

std::vector<props::ConformanceTest> suite_for(card::Keying keying,
                                              std::uint64_t seed);

/// These expect what docs/keys.md says, and owe nothing to our own layer.
std::vector<props::ConformanceTest> layer_tests(const card::SchemeKeys& scheme);

}  // namespace mondex::conformance
