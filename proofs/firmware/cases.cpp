#include "proofs/firmware/cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "purse/bytes.hpp"
#include "spec/operations.hpp"

namespace mondex::firmware {
namespace {

using chip::Buffers;
using chip::Function;

/// Each record is an earlier one with at most one byte changed, or with one
/// word at an extreme. So the card must sort by every part of a record, and
/// meets repeats and zeros.
Log<> example_log(std::uint32_t size, std::mt19937& dice) {
  std::vector<std::array<std::uint8_t, kPaymentSize>> made(1);
  for (std::uint8_t& byte : made[0]) byte = static_cast<std::uint8_t>(dice());
  Log<> log;
  while (log.size < size) {
    auto record = made[dice() % made.size()];
    const std::size_t changed = dice() % (kPaymentSize + 4);
    if (changed < kPaymentSize && dice() % 3 == 0)
      std::fill_n(&record[changed / 4 * 4], 4, dice() % 4 == 0 ? 0xFF : 0);
    else if (changed < kPaymentSize)
      record[changed] = static_cast<std::uint8_t>(dice());
    made.push_back(record);
    log.append(Reader(record).payment());
  }
  return log;
}

/// Divides each case of a clear by the length of the log.
void divide_by_length(Row& row, const Form& form, unsigned clear_records) {
  constexpr int kExamplesOfEachSize = 8;
  std::mt19937 dice;
  for (Case& each : row.cases) each.records = clear_records;
  const std::vector<Case> short_logs = row.cases;
  for (std::uint32_t size = clear_records + 1; size <= kLogSlots; ++size) {
    for (int i = 0; i < kExamplesOfEachSize; ++i) {
      row.cases.push_back({{},
                           Before::powered_up,
                           form,
                           size,
                           Case::Length::just,
                           example_log(size, dice)});
    }
    for (Case each : short_logs) {
      each.records = size;
      each.length = Case::Length::just;
      row.cases.push_back(each);
    }
  }
}

/// The simplest cases come first, since they give the clearest refutations.
Row commands(std::string name, const std::vector<std::optional<Form>>& forms) {
  using enum Concern;
  Row row{std::move(name),
          {behaviour, authenticity, commit, recovery, memory, hidden_state}};
  for (const Before before : {Before::powered_up, Before::initialised}) {
    for (const Buffers buffers :
         {Buffers::apart_and_odd, Buffers::one_and_aligned}) {
      for (const auto& form : forms)
        row.cases.push_back({{Function::transmit, buffers}, before, form});
    }
  }
  return row;
}

/// It goes first since it shows which bytes of RAM it gives out.
Row row_of(const OwnCommand& own) {
  Row row = commands(own.name(), {std::nullopt});
  std::erase(row.concerns, Concern::commit);
  for (Case& each : row.cases) each.own = own;
  row.goes_first = true;
  return row;
}

Row function(std::string name, Function called, std::vector<Concern> concerns) {
  concerns.insert(concerns.end(), {Concern::memory, Concern::hidden_state});
  return {std::move(name),
          std::move(concerns),
          {{{called}, Before::initialised}, {{called}, Before::powered_up}},
          true};
}

std::string word_for(Ins ins) {
  for (const spec::Operation& each : spec::kOperations) {
    if (each.ins == ins) return std::string(each.word);
  }
  return "enquire";
}

}  // namespace

OwnCommand OwnCommand::from(std::string text) {
  const std::string given = text;
  if (text.starts_with("0x")) text.erase(0, 2);
  std::erase_if(text, [](char each) { return each == ' ' || each == ':'; });
  if (text.size() != 4 ||
      text.find_first_not_of("0123456789ABCDEFabcdef") != std::string::npos) {
    throw world::BadInput(fmt::format(
        "'{}' is not a CLA and an INS in hexadecimal, such as 80CA", given));
  }
  const auto both = static_cast<unsigned>(std::stoi(text, nullptr, 16));
  const OwnCommand own{static_cast<std::uint8_t>(both >> 8U),
                       static_cast<std::uint8_t>(both)};
  for (const mondex::Instruction& each : kInstructions) {
    if (own.cla == kCla && Ins{own.ins} == each.ins) {
      throw world::BadInput(
          fmt::format("{} is the purse's {}, which must keep to the rules",
                      own.name(), word_for(each.ins)));
    }
  }
  return own;
}

std::string OwnCommand::name() const {
  return fmt::format("{:02X}{:02X}", cla, ins);
}

std::vector<Form> every_form() {
  std::vector<Form> forms;
  for (const mondex::Instruction& each : kInstructions)
    forms.insert(forms.end(), {{each, false}, {each, true}});
  return forms;
}

std::vector<Row> every_row(unsigned clear_records, const OwnCommands& own) {
  std::vector<Row> rows = {
      function("init", Function::init, {}),
      function("issue", Function::issue, {Concern::issue, Concern::recovery}),
      function("power-up", Function::power_up, {Concern::recovery})};
  rows[0].cases.insert(rows[0].cases.begin(),
                       {{Function::init}, Before::reset});
  for (const mondex::Instruction& each : kInstructions) {
    const Form bare{each, false};
    Row row = commands(word_for(each.ins), {bare, Form{each, true}});
    row.goes_first = each.ins == Ins::abort;
    if (each.ins == Ins::clear) divide_by_length(row, bare, clear_records);
    rows.push_back(row);
  }
  for (const OwnCommand& each : own) rows.push_back(row_of(each));
  rows.push_back(commands("other", {std::nullopt}));
  for (Case& each : rows.back().cases) each.left_to_other_rows = own;
  return rows;
}

}  // namespace mondex::firmware
