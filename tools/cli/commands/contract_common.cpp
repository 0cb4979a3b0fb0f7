#include "tools/cli/commands/contract_common.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/io/text_file.hpp"
#include "world/errors.hpp"

namespace mondex::cli {

using contract::Contract;
using world::Verdict;

void declare_contract(Flags& flags, std::string& file) {
  flags.input("rules", file, "The contract").required();
}

Contract read_contract(const std::string& file) {
  try {
    return contract::parse_contract(
        io::read_text(file, contract::kMaxRulesBytes));
  } catch (const contract::Error& error) {
    throw world::BadInput(io::input_name(file) + ":" + error.what());
  }
}

Contract read_clauses(const std::string& file, Lines& left_out) {
  Contract contract = read_contract(file);
  const std::vector<contract::Id> initial = contract.initial_clauses();
  if (initial.empty())
    throw world::BadInput(
        io::input_name(file) +
        " has no clause about runs that is in force from the start");
  for (contract::Id item = 0; item < contract.items.size(); ++item) {
    if (std::ranges::count(initial, item) == 0)
      left_out.push_back(contract.names[item]);
  }
  return contract;
}

std::string listed(const Lines& lines, const char* otherwise) {
  return lines.empty() ? otherwise : fmt::to_string(fmt::join(lines, ", "));
}

void print_notes(const Lines& notes) {
  for (const std::string& note : notes) fmt::print("note: {}\n", note);
}

Exit conclude(bool json, Verdict verdict, const std::string& summary,
              const Lines& left_out, const Json& details) {
  Json report{
      {"verdict", word(verdict)}, {"summary", summary}, {"left_out", left_out}};
  report.update(details);
  if (json) {
    print_json(report);
  } else {
    if (!left_out.empty())
      fmt::print("left to `contract monitor`: {}\n", listed(left_out, ""));
    fmt::print("\n{}: {}\n", word(verdict), summary);
  }
  return exit_status(verdict);
}

Verdict verdict_of(bool found_fault, const std::string& cut_off) {
  if (found_fault) return Verdict::violated;
  return cut_off.empty() ? Verdict::holds : Verdict::inconclusive;
}

}  // namespace mondex::cli
