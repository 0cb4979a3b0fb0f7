// One path through a card's program, at one moment.
#pragma once

#include "proofs/firmware/effort.hpp"
#include "proofs/firmware/memory.hpp"
#include "proofs/firmware/program.hpp"
#include "proofs/firmware/storage.hpp"

namespace mondex::firmware {

/// The card is comparing two records, a word or a byte at a time. Each branch
/// is followed both ways, and Z3 is asked only once about each outcome, when
/// the paths that reach it have been joined.
struct Comparison {
  Bit records;  ///< It has the symbols of those records.
  std::size_t start =
      0;  ///< The path's conditions from here may be impossible.
  unsigned branches = 0;

  /// Counts a branch on the condition, and says if it is part of this
  /// comparison. `compared` has the symbols of the records that it depends on.
  bool goes_on(const Path& path, Bit compared, Bit condition);
};

struct State {
  Registers registers;
  /// A byte that is not set is the image's, or else is not initialised.
  Memory memory;
  Path path;
  std::optional<Comparison> comparison;
  StorageState storage;
  /// The answers to `Reference::order_of_records`, once they are needed.
  std::vector<bool> order;
  /// How often it has been through a sort of a long log: see sorts.hpp.
  unsigned sorts = 0;
  /// The card has asked the MAC for the code of a long log.
  bool has_code = false;
  /// The last condition of its path has just come of a join.
  bool is_joined = false;
  std::uint32_t steps = 0;
  Octets response;  ///< It is set once the call has returned.

  [[nodiscard]] Address stack_pointer() const { return registers.sp; }
};

/// The byte that the path has set, or else the one that the program is loaded
/// with. One that nothing has initialised has a width of 0.
Bits byte_in(const Memory& memory, const chip::Image& image, Address address);

/// Gets what must be true on a path, and throws if it need not be.
using Require = std::function<void(const State&, const std::vector<Claim>&)>;

/// Sees each path that has come some way, with where that was and how often it
/// forked. It may throw to end the proof.
using Watch = std::function<void(const State&, Site, std::size_t forks)>;

/// What all the paths of one case share.
struct Setting {
  Program& program;
  BitSolver& solver;
  Unknowns& unknowns;
  const Case& given;
  const Reference& reference;
  Require require;
  Watch watch;
  /// Takes a path that is about to compare the records of a long log, and gives
  /// those that come out of the sort.
  std::function<std::vector<State>(const State&)> sort;
  Address lowest_stack_pointer = chip::kStackTop;
};

/// Makes `state` stand for both paths, if they go on alike from the place where
/// both are: they differ only in what is not live there, or in registers that
/// hold no number on either. Otherwise it returns false.
///
/// Nothing is lost, since each difference becomes an if-then-else. Without
/// this, a comparison that stops at the first unequal byte would multiply the
/// paths by its length.
bool join(State& state, const State& other, const Place& place);

/// Shortens the condition that many joins have left at the end of the path.
void tidy_after_joins(State& state, BitSolver& solver);

}  // namespace mondex::firmware
