// Judges a log of actions by a contract. A log has one step on each line.
#pragma once

#include <string_view>

#include "tools/contract/monitor/findings.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::contract {

inline constexpr std::size_t kMaxLogBytes = 64U << 20U;

/// Reads a step such as `a&b`, or `-` for the empty step. Anything else is
/// reported as a fault at the current line of `in`.
Step read_step(const Contract& contract, std::string_view text,
               const world::LineReader& in);

/// Throws BadInput, naming `file`, if the text is not a log of this contract.
/// `left` gets what is left of the contract, unless the audit is cut off.
Audit audit_log(Contract& contract, Enforcement enforcement,
                std::string_view text, std::string_view file,
                std::string* left = nullptr);

}  // namespace mondex::contract
