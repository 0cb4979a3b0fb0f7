// Judges a log of actions, or a scenario, by a contract.
#pragma once

#include <string>
#include <vector>

#include "purse/rules.hpp"
#include "spec/contract/monitor.hpp"
#include "world/scenario/scenario.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::world {

namespace contract = spec::contract;

inline constexpr std::size_t kMaxLogBytes = 64U << 20U;
/// An audit stops at this many findings.
inline constexpr std::size_t kMaxFindings = 20;

struct Finding {
  enum class Kind : std::uint8_t { violated, refused, unmet };
  Kind kind{};
  std::size_t step = 0;  ///< from 1; 0 is before the first
  std::size_t line = 0;
  std::string what;     ///< the item, or the step and why it was refused
  std::string payment;  ///< in a scenario, whose monitor found it
};

struct Audit {
  std::size_t steps = 0;
  std::vector<Finding> findings;  ///< in the order of their steps
  std::string cut_off;  ///< why it did not reach the end, if it did not

  /// "violated", "unmet", "inconclusive" or "holds".
  [[nodiscard]] std::string_view outcome() const;
};

/// Reads `a&b` or `-`. Fails on `in` for anything else.
contract::Step read_step(const contract::Contract& rules, std::string_view text,
                         const LineReader& in);

/// These throw BadInput.
Audit audit_log(contract::Contract& rules, contract::Enforcement enforcement,
                std::string_view text, std::string_view file);
/// Each payment has its own monitor, to which other accepted steps are empty.
Audit audit_scenario(contract::Contract& rules,
                     contract::Enforcement enforcement, const Rules<>& purse,
                     const Scenario& scenario);

bool is_scenario(std::string_view text);

}  // namespace mondex::world
