// What `mondex contract check`, `analyse` and `monitor` share.
#pragma once

#include "tools/cli/flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/contract/language/contract.hpp"

namespace mondex::cli {

using Lines = std::vector<std::string>;

void declare_contract(Flags& flags, std::string& file);

/// Throws BadInput.
contract::Contract read_contract(const std::string& file);

/// Reads a contract for a command that looks only at the clauses in force from
/// the start. The names of the other items are added to `left_out`.
contract::Contract read_clauses(const std::string& file, Lines& left_out);

/// Joins the lines with commas, or gives `otherwise` if there are none.
std::string listed(const Lines& lines, const char* otherwise);

/// `cut_off` says why the work stopped early, and is empty if it did not.
world::Verdict verdict_of(bool found_fault, const std::string& cut_off);

/// Prints what looks like a slip in a file.
void print_notes(const Lines& notes);

/// Prints the verdict. `details` are further keys for the JSON object.
Exit conclude(bool json, world::Verdict verdict, const std::string& summary,
              const Lines& left_out, const Json& details);

}  // namespace mondex::cli
