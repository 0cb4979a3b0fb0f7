#include "props/conformance/suite.hpp"

#include <fmt/format.h>

#include "props/conformance/generator.hpp"
#include "props/conformance/tours.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::props {
namespace {

/// The largest terms, and two sets whose limits lie just past the ends of
/// narrower words. Every byte of a name differs from its neighbours.
constexpr std::array kOtherTestCards = {
    new_purse(0x8899AABBCCDDEEF0, 0x8000000000000001,
              {UINT64_MAX, UINT32_MAX, kLogSlots}),
    new_purse(0x0000000100000080, 0x100000001, {0x100000005, 0x10090, 5}),
    new_purse(0xFFFFFFFFFFFFFFFF, 256, {0x10001, 0x290, 1})};

}  // namespace

Probe Probe::of(std::string step, Bytes command, Bytes data, Sw status) {
  Probe probe{std::move(step)};
  probe.command.put(command);
  probe.expected.put(data);
  probe.expected.put(static_cast<std::uint16_t>(status));
  return probe;
}

std::string ConformanceTest::declarations() const {
  return write_scenario(
      world::Scenario{card.limits, labels, {{card.name, card.balance}}});
}

std::vector<ConformanceTest> conformance_suite(const Mac& mac,
                                               std::uint64_t seed) {
  return conformance_suite([&](Native::Name) -> const Mac& { return mac; },
                           seed);
}

std::string numbered(std::size_t index, const std::string& name) {
  return fmt::format("{:03} {}", index + 1, name);
}

std::vector<ConformanceTest> conformance_suite(const MacOf& mac_of,
                                               std::uint64_t seed) {
  const Mac& usual = mac_of(kTestCard.name);
  std::vector<ConformanceTest> tests = tests_for_goals(usual);
  for (ConformanceTest& test : tests_of_each_command(kTestCard, usual)) {
    tests.push_back(std::move(test));
  }
  tests.push_back(random_run(kTestCard, usual, seed));
  for (const Purse<>& card : kOtherTestCards) {
    const Mac& mac = mac_of(card.name);
    tests.push_back(large_amounts(card, mac));
    for (const spec::Op start : {spec::Op::start_from, spec::Op::start_to}) {
      tests.push_back(large_counters(card, mac, start));
    }
    tests.push_back(full_log(card, mac));
    tests.push_back(random_run(card, mac, seed));
  }
  for (std::size_t i = 0; i < tests.size(); ++i) {
    ConformanceTest& test = tests[i];
    test.name = numbered(i, test.name);
    if (test.needs_other_terms())
      test.name += ", with " + world::text(test.card.limits);
  }
  return tests;
}

}  // namespace mondex::props
