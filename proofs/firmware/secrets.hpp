// Asks whether what a call gives out can tell anything of a tag.
//
// A card's own command may answer anything, so no claim fixes its answer. The
// claim is instead that two runs give the same answer if they agree on all that
// is public: the command, the fields of the purse, and how the storage fails.
// All else may hold a tag, be it a slot, the stack or a caller's register. A
// byte of RAM that such a command gives out counts as public, and in return the
// same is claimed of what every call leaves in it.
#pragma once

#include "proofs/firmware/ram.hpp"

namespace mondex::firmware {

struct Leak {
  /// These hold of two runs that differ only in secrets, and in their output.
  /// The first run has the symbols of the paths.
  Path conditions;
  /// The output seems to depend on these, which are not yet given out.
  std::vector<Address> bytes_of_ram;
};

class Secrets {
 public:
  Secrets(Setting& setting, const Ram& ram, const ChangedBytes& given_out)
      : setting_(setting), ram_(ram), given_out_(given_out) {}

  /// `ends` are all the paths of one case. Returns nothing if it is plain that
  /// there is no leak, and otherwise Z3 must say.
  [[nodiscard]] std::optional<Leak> possible_leak(
      const std::vector<State>& ends) const;
  /// Words for a leak that the emulator has not shown.
  [[nodiscard]] std::vector<std::string> explanation() const;

 private:
  [[nodiscard]] std::vector<Bits> output_of(const State& end) const;
  [[nodiscard]] bool is_plainly_public(const std::vector<State>& ends,
                                       const std::vector<Bits>& values) const;
  [[nodiscard]] std::vector<Bits> doubtful_output(
      const std::vector<State>& ends) const;
  [[nodiscard]] std::set<Bits> secrets_in(const std::vector<Bits>& terms) const;

  Setting& setting_;
  const Ram& ram_;
  const ChangedBytes& given_out_;
};

}  // namespace mondex::firmware
