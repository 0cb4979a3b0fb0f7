// Conformance tests for any card, with the answers of the model purse.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "purse/keys/formats.hpp"
#include "world/text/labels.hpp"

namespace mondex::props {

/// Most tests start from a new card like this. Its limits are small so that a
/// few commands reach each of them.
inline constexpr std::uint64_t kTestScheme = 1;
inline constexpr Purse<> kTestCard = new_purse(1, 2, {5, 4, 2});

/// One command, and what the card must answer.
struct Probe {
  /// The step is a line of a scenario, a comment for a command that the model
  /// lacks, or empty for an enquiry.
  std::string step;
  keys::LongApdu command;
  keys::LongApdu expected;
  /// The card loses power and gets it back before this command.
  bool after_power_cut = false;

  /// The response is the data and then the status word.
  static Probe of(std::string step, Bytes command, Bytes data, Sw status);
};

struct ConformanceTest {
  std::string name;
  Purse<> card = kTestCard;  ///< The new card from which it starts.
  world::Labels labels;      ///< It has every name that the steps use.
  std::vector<Probe> probes;
  std::set<std::string> goals;  ///< No earlier test covers these.

  [[nodiscard]] bool needs_other_terms() const {
    return !spec::same(card, kTestCard);
  }
  /// The lines of a scenario that come before the steps.
  [[nodiscard]] std::string declarations() const;
};

/// The tests on kTestCard come first. The seed chooses the random runs.
std::vector<ConformanceTest> conformance_suite(const Mac& mac,
                                               std::uint64_t seed = 1);

/// The same for cards whose MACs differ, by their names.
using MacOf = std::function<const Mac&(Native::Name)>;
std::vector<ConformanceTest> conformance_suite(const MacOf& mac_of,
                                               std::uint64_t seed);

/// What the test at this place in a suite is called.
std::string numbered(std::size_t index, const std::string& name);

}  // namespace mondex::props
