// Takes a path through the card's sort of a long log, by any_order.hpp, and
// hands it back to the exact run. There it goes on with any result of the sort,
// so all that the card does before and after is proved as for a short log.
#pragma once

#include "proofs/firmware/any_order.hpp"

namespace mondex::firmware {

/// Many paths come to the same sort, so each is run once and remembered.
class Sorts {
 public:
  /// The paths that come out cover all that this one can do.
  std::vector<State> run_through(Setting& setting, const State& entry);

 private:
  /// The ends of a sort that are at one place, as one.
  struct Exit {
    Registers registers;
    std::map<Address, Bits> bytes;
    Address highest_stack = 0;
  };

  struct Sort {
    Registers entry;
    /// An exit has symbols of its own, which one path must not use twice.
    unsigned earlier_sorts = 0;
    std::map<Address, Bits> reads;
    std::vector<Exit> exits;
    Address lowest_stack = 0;
  };
  class Joiner;

  const Sort& sort_from(Setting& setting, const State& entry);

  std::vector<Sort> sorts_;
};

}  // namespace mondex::firmware
