// A run, as people write it and as counterexamples are saved. The file format
// is in docs/playing.md.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "spec/step.hpp"
#include "world/text/labels.hpp"

namespace mondex::world {

inline constexpr std::size_t kMaxScenarioBytes = 32U << 20U;
inline constexpr std::size_t kMaxScenarioSteps = 250'000;
inline constexpr std::size_t kMaxScenarioNames = 1000;
inline constexpr std::size_t kMaxNameBytes = 200;

struct Expectation {
  enum class Of : std::uint8_t {
    outcome,  ///< of the step before: accepted, refused, or a refusal's name
    balance,
    status,
    next_seq,
    log,      ///< its length
    lost_by,  ///< the value of the lost payments that the purse paid
    in_purses,
    in_transit,
    lost,
    own,  ///< a field that the protocol has added; of a set, its size
  };
  Of of{};
  Native::Name purse = 0;
  std::string value;  ///< as the run would print it
  std::string text;   ///< the line, for reports
  std::size_t line = 0;
  const spec::FieldRow* field = nullptr;
};

struct Line {
  spec::Step<> step;
  /// The line names no payment: it means the latest message of its kind.
  Kind latest = Kind::none;
  bool latest_clear = false;
  std::size_t line = 0;
  std::vector<Expectation> expectations;  ///< those that follow it
};

struct Scenario {
  Limits<> limits{UINT64_MAX, UINT32_MAX, kLogSlots};
  /// Names count from 1. One with no balance is a stranger's, or stolen.
  Labels labels;
  std::map<Native::Name, Native::Value> balances;
  std::vector<Expectation> expectations;  ///< before the first step
  std::vector<Line> lines;
  std::set<Native::Name> stolen{};  ///< A thief has these cards' keys.

  /// Those that follow the last step, or come first if there is no step.
  std::vector<Expectation>& last_expectations() {
    return lines.empty() ? expectations : lines.back().expectations;
  }
};

/// Takes UTF-8 with LF line ends. Throws BadInput: "file:line: cause".
Scenario parse_scenario(std::string_view text, std::string_view file,
                        const spec::Table& table = {});

/// Reads what may follow `expect`, about a state of the purses of `setting`.
/// Throws BadInput.
Expectation parse_condition(std::string_view text, const Scenario& setting);

/// Reads one more line of `so_far`, and returns the names, balances and limits
/// as they then are, with only that line's step or expectation. Throws
/// BadInput.
Scenario parse_line(std::string_view text, const Scenario& so_far);

/// The line's step, as `parse_scenario` reads it.
std::string write_step(const Line& line, const Labels& labels);

/// A file that `parse_scenario` reads.
std::string write_scenario(const Scenario& scenario);

}  // namespace mondex::world
