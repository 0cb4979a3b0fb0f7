// The inputs of one case, and what the rules and the format make of them.
#pragma once

#include "proofs/firmware/cases.hpp"
#include "proofs/firmware/unknowns.hpp"
#include "purse/wire.hpp"

namespace mondex::firmware {

/// What must happen under one condition, if the purse can be loaded.
struct Outcome {
  Bit condition = truth(true);
  bool needs_purse = true;
  Sw status = Sw::ok;
  Octets data;
  bool is_sealed = false;  ///< The data end with a tag.
  /// The slot that the card may save. It is empty if it must save nothing.
  Octets next;
  /// Must it be saved?
  Bit changed = truth(false);
};

struct Reference {
  Reference(const Case& given, Unknowns& unknowns, BitSolver& solver);

  /// A slot that holds any purse that meets the local invariants.
  Octets purse;
  /// Another such slot, of an earlier or a later generation.
  Octets other_purse;
  /// A slot with a right tag and a later version.
  Octets newer;
  /// The command, of `size` bytes, or the `mondex_terms`.
  Octets argument;
  Bits size = number(0);

  Path hypotheses;
  /// That a slot has zeros where it has no record. This is rarely needed and
  /// slows Z3, so it is left out until a claim seems to fail.
  Path blank_records;

  /// Exactly one has a true condition.
  std::vector<Outcome> outcomes;

  /// For a clear: whether each record is in the log, and how it compares with
  /// those before it.
  std::vector<std::pair<Bit, Path>> order_of_records;
  /// If this is a clear and the condition depends on several records, a term
  /// with just their symbols. Otherwise it is a number.
  [[nodiscard]] Bit records_compared_in(Bit condition) const;

  /// For a clear of a long log: any bytes, which stand for the log's code.
  Octets code;
};

/// The bytes of all the records in a slot.
std::span<const Bits> records_in(const Octets& slot);
std::span<const Bits> generation_in(const Octets& slot);
/// The slot must be numbers.
Octets code_of(const Octets& slot, Unknowns& unknowns);
/// All that a call assumes of a stored purse, apart from its generation.
Path local_invariants_of(const Octets& slot);
/// For each number in the slot, that it is below 256.
Path has_small_fields(const Octets& slot);
Bit has_earlier_generation(const Octets& slot, const Octets& than);
Bit has_right_tag(const Octets& sealed, Unknowns& unknowns);

}  // namespace mondex::firmware
