// What a monitor reports, whether it followed a log or a scenario.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tools/contract/language/monitor.hpp"

namespace mondex::contract {

/// An audit stops at this many findings.
inline constexpr std::size_t kMaxFindings = 20;

struct Finding {
  enum class Kind : std::uint8_t { violated, refused, unmet };
  Kind kind{};
  std::size_t step = 0;  ///< from 1; 0 is before the first
  std::size_t line = 0;
  std::string what;     ///< the item, or the step and why it was refused
  std::string payment;  ///< in a scenario, the payment that it is about
};

/// The result of judging one run by a contract.
struct Audit {
  std::size_t steps = 0;
  std::vector<Finding> findings;  ///< in the order of their steps
  std::string cut_off;  ///< why it did not reach the end, if it did not

  /// Returns "violated", "unmet", "inconclusive" or "holds".
  [[nodiscard]] std::string_view outcome() const;

  /// Adds a finding for each item, at the step, line and payment of `where`.
  /// Throws Inconclusive rather than pass kMaxFindings.
  void note(Finding where, Finding::Kind kind,
            const std::vector<std::string>& items);
  /// Adds whatever the monitor found at the step with this text.
  void note(const Finding& where, const std::string& step,
            const Monitor::Result& result);
};

/// Returns the audit that `fill` makes. If `fill` reaches a limit, the audit
/// says which, and keeps what had been found by then.
Audit audit_within_limits(const std::function<void(Audit&)>& fill);

}  // namespace mondex::contract
