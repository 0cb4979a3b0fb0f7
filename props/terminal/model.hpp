// Every run of the terminal with two real cards, over links that can fail.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "props/search/search.hpp"
#include "purse/rules.hpp"
#include "world/terminal/terminal.hpp"
#include "world/verdict.hpp"

namespace mondex::props {

inline constexpr std::size_t kQueueFrames = 3;
inline constexpr int kResumes = 2;

struct TerminalSetting {
  const char* name = "";
  bool faults = false;  ///< loss, late replies, time-outs, tears and meddling
  bool same_scheme = true;
  bool same_version = true;
};

/// Time-outs hide deadlocks, so the first has none.
inline constexpr std::array<TerminalSetting, 4> kTerminalSettings{{
    {"no faults", false},
    {"faults", true},
    {"faults, cards of two schemes", true, false},
    {"faults, cards of two versions", true, true, false},
}};

inline constexpr std::array kTerminalProperties = {"terminates",
                                                   "no-deadlock",
                                                   "no-unread-message",
                                                   "mismatch-never-starts",
                                                   "paid-only-if-credited",
                                                   "unpaid-only-if-not-debited",
                                                   "debits-once",
                                                   "loses-nothing",
                                                   "money-as-reported",
                                                   "finishes"};

struct TerminalCheck {
  world::Verdict verdict = world::Verdict::holds;
  Statistics statistics;
  bool can_pay = false;  ///< some run ends as paid
  std::string broken;    ///< one of kTerminalProperties
  std::vector<std::string> steps;
};

using MakeTerminal =
    std::function<std::unique_ptr<world::Terminal>(const world::Order&)>;

TerminalCheck check_terminal(const Rules<>& rules, const MakeTerminal& make,
                             const TerminalSetting& setting,
                             std::uint8_t retries, const Budget& budget);

}  // namespace mondex::props
