// Says what can hold on a path. Only Z3 may say that something cannot, and its
// reason is kept for the many later questions that it also answers.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "proofs/firmware/bits/diagrams.hpp"
#include "proofs/firmware/bits/z3_bits.hpp"

namespace mondex::firmware {

/// What is known on one path through some code: all of these hold.
using Path = std::vector<Bit>;

/// Chooses a side of a condition for the path that is being followed.
using Decide = std::function<bool(Bit)>;

/// Values for symbols. It makes a number of any term.
using Model = Substitution;

/// Each function throws Inconclusive if Z3 gives no answer.
class BitSolver {
 public:
  BitSolver(double timeout_seconds, std::filesystem::path export_to)
      : z3_(timeout_seconds, std::move(export_to)) {}

  /// Values that make all the conditions true, if there are any.
  std::optional<Model> solve(const Path& conditions);

  /// If this is false, the condition cannot hold on the path. It looks only at
  /// the part of the path that shares symbols with the condition.
  bool may_hold(const Path& path, Bit condition);

  /// The same, but it looks only at the conditions that have no other symbols
  /// than those of `scope`. Many paths then ask the same question.
  bool may_hold_within(Bits scope, const Path& path, Bit condition);

  /// Is each part of the conclusion among those of the path and the condition?
  bool plainly_implies(const Path& path, Bit condition, Bit conclusion);

  /// The same condition, in a form that is easier to ask about.
  Bit tidied(Bit condition) { return diagrams_.tidied(condition); }

  /// One value that the term may have on the path.
  std::uint32_t some_value(const Path& path, Bits term);
  /// Does it have at most four?
  bool has_few_values(Path path, Bits term);

  /// How many times Z3 has been asked.
  [[nodiscard]] std::size_t queries() const { return z3_.queries(); }

 private:
  Path parts_of(Path conditions, Bit more = truth(true));
  [[nodiscard]] bool is_known_impossible(const Path& parts) const;
  const Values* solution(const Path& parts);

  Z3Bits z3_;
  Guesser guesser_;
  Diagrams diagrams_;
  std::map<Path, Values> solutions_;
  /// Sets of conditions that cannot hold together, each under its last one.
  std::unordered_multimap<std::uint32_t, Path> cores_;
  std::unordered_map<std::uint32_t, Path> parts_;
};

}  // namespace mondex::firmware
