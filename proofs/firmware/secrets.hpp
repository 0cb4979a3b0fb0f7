// Asks whether what a call gives out can tell anything of a tag.
//
// A card's own command may answer anything, so no claim fixes its answer. The
// claim is instead that two runs give the same answer if they agree on all that
// is public: the command, the fields of the purse, and how the storage fails.
// All else may hold a tag, be it a slot, the stack or a caller's register. So
// may the generation, since a card is free to save a purse that is unchanged.
//
// Such a command can also see which of its two states RAM is in, and any bytes
// that calls change. Those that it gives out count as public, and in return the
// same claim is made of what every call leaves there. That may also depend on
// the status word of one of the purse's commands, which the terminal has seen.
#pragma once

#include "proofs/firmware/ram.hpp"

namespace mondex::firmware {

struct Leak {
  /// These hold of two runs that differ only in secrets, and in one output. The
  /// first run has the symbols of the paths.
  Path conditions;
  /// The output seems to depend on these, which are not yet given out.
  std::vector<Address> bytes_of_ram;
  /// Words for it, in case the emulator does not show it.
  std::string explanation;
};

class Secrets {
 public:
  /// `ends` are all the paths of one case.
  Secrets(Setting& setting, const std::vector<State>& ends, const Ram& ram,
          const ChangedBytes& given_out)
      : setting_(setting), ends_(ends), ram_(ram), given_out_(given_out) {}

  /// It leaves out the outputs that plainly tell nothing. Z3 must say of the
  /// others.
  [[nodiscard]] std::vector<Leak> possible_leaks() const;

 private:
  /// Something that a call gives out, on each of the paths that count.
  using Output = std::vector<std::pair<const State*, Octets>>;

  [[nodiscard]] Output output(
      const std::function<std::optional<Octets>(const State&)>& of) const;
  [[nodiscard]] bool is_public(Bits symbol) const;
  [[nodiscard]] std::set<Bits> secrets_in(std::span<const Bits> terms) const;
  [[nodiscard]] Octets seen_status(const State& end) const;
  [[nodiscard]] bool are_told_apart(const State& a, const State& b) const;
  [[nodiscard]] bool is_plainly_public(const Output& output) const;
  [[nodiscard]] Leak leak_in(const Output& output) const;

  Setting& setting_;
  const std::vector<State>& ends_;
  const Ram& ram_;
  const ChangedBytes& given_out_;
};

}  // namespace mondex::firmware
