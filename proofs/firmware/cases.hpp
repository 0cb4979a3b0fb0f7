// The calls of the C API, divided into the cases that the proof runs.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "proofs/firmware/chip/memory_map.hpp"
#include "purse/instructions.hpp"

namespace mondex::firmware {

/// The kinds of obligation. docs/firmware.md states each.
enum class Concern : std::uint8_t {
  behaviour,
  authenticity,
  commit,
  recovery,
  issue,
  memory,
  hidden_state,
};

inline constexpr std::array kConcerns = {
    "behaviour", "authenticity", "commit",      "recovery",
    "issue",     "memory",       "hidden-state"};

/// What is in RAM when a call begins.
enum class Before : std::uint8_t {
  reset,  ///< Only the globals are set. The call is `mondex_card_init`.
  /// RAM is as after `mondex_card_init`, and the slots may hold anything.
  initialised,
  /// RAM is as after `mondex_card_power_up`, and both slots hold the purse.
  powered_up,
};

/// The commands that have an instruction's CLA, INS and length of data.
struct Form {
  mondex::Instruction instruction;
  bool has_le = false;

  [[nodiscard]] std::uint32_t size() const {
    const std::uint32_t data = instruction.data_size;
    return 4 + (data == 0 ? 0 : 1 + data) + (has_le ? 1 : 0);
  }
};

std::vector<Form> every_form();

/// A card may have commands of its own, which begin with these two bytes.
struct OwnCommand {
  std::uint8_t cla = 0;
  std::uint8_t ins = 0;

  /// Takes four hexadecimal digits. Throws BadInput.
  static OwnCommand from(std::string text);
  [[nodiscard]] std::string name() const;
  friend auto operator<=>(const OwnCommand&, const OwnCommand&) = default;
};

using OwnCommands = std::set<OwnCommand>;

struct Case {
  chip::Call call;
  Before before = Before::initialised;
  /// With none, a command is any bytes that have no instruction's form.
  std::optional<Form> form;
  /// For a clear, the log has up to this many records, or just this many.
  std::uint32_t records = kLogSlots;
  enum class Length : std::uint8_t { up_to, just } length = Length::up_to;
  /// With none, the records are any at all.
  std::optional<Log<>> example;
  /// A command with no form is this one, or else none of those.
  std::optional<OwnCommand> own;
  OwnCommands left_to_other_rows;

  /// Such a log is too long to follow each order of its records.
  [[nodiscard]] bool has_long_log() const {
    return length == Length::just && !example;
  }
};

/// A row of the table of obligations: an instruction, one of the card's own
/// commands, all other commands, or another function of the C API.
struct Row {
  std::string name;
  /// A failure of any other concern counts as one of the first.
  std::vector<Concern> concerns;
  std::vector<Case> cases;
  /// Its cases show most of the bytes of RAM that a call leaves changed.
  bool goes_first = false;
};

/// The code of a log of more than `clear_records` is checked only in examples.
std::vector<Row> every_row(unsigned clear_records, const OwnCommands& own);

}  // namespace mondex::firmware
