// What the card and its globals hold between calls.
//
// The proof is an induction over calls. Each begins with RAM as `init` leaves
// it, or as `power_up` then does on the stored purse, and must end with RAM as
// one of those would leave it for the new slots. A byte that does not is made
// arbitrary, and everything is proved again: then nothing depends on that byte.
#pragma once

#include <set>

#include "proofs/firmware/machine.hpp"

namespace mondex::firmware {

/// Each address has the name of a row that leaves another value there.
using ChangedBytes = std::map<Address, std::string>;

struct ArbitraryBytes {
  ChangedBytes initialised;
  ChangedBytes powered_up;
  ChangedBytes at_reset;
  /// A command of the card's own gives these out, so no call may put anything
  /// secret in them: see secrets.hpp.
  ChangedBytes given_out;

  friend bool operator==(const ArbitraryBytes&,
                         const ArbitraryBytes&) = default;
};

/// Can the condition hold on the path?
using IsPossible = std::function<bool(const Path&, Bit)>;

class Ram {
 public:
  Ram(Program& program, BitSolver& solver, Unknowns& unknowns,
      const ArbitraryBytes& arbitrary, const Watch& watch);

  [[nodiscard]] Memory at_start(Before before, const Octets& slot) const;

  /// Adds to `found` the bytes in which the end of a call is not as a start is.
  void compare(const State& end, const IsPossible& is_possible,
               const std::string& row, ArbitraryBytes& found) const;

  /// Has the call left RAM as `init` does?
  [[nodiscard]] Bit is_as_initialised(const State& end) const;
  [[nodiscard]] Bits byte_in(const Memory& memory, Address address) const;

  /// The address of the byte that a symbol of `at_start` stands for, if any.
  static std::optional<Address> address_of(Bits symbol);

 private:
  struct Contents {
    Memory known;
    std::set<Address> arbitrary;
  };
  /// For each byte, the condition under which it is not as expected.
  using Differences = std::vector<std::pair<Address, Bit>>;

  [[nodiscard]] Contents constructed(Setting setting) const;
  [[nodiscard]] Contents any_globals() const;
  Contents after(Setting& setting, const Path& assumed, const Octets& slot,
                 const ChangedBytes& arbitrary) const;
  [[nodiscard]] Memory filled(const Contents& contents,
                              const Octets& slot) const;
  [[nodiscard]] Differences differences(const State& end,
                                        const Contents& expected,
                                        const ChangedBytes& found) const;

  const chip::Image& image_;
  /// The symbols of the slot in terms of which `powered_up_` is written.
  Octets slot_;
  Contents constructed_;
  Contents initialised_;
  Contents powered_up_;
};

}  // namespace mondex::firmware
