// The clauses of the contract language, and what is left of one after a step.
//
// What a clause still demands after a step is another clause, its residual. For
// example, the residual of `[a] O(b)` is `O(b)` after `a`, and `true` after any
// other step. A run violates a clause when its residual becomes `false`.
//
// A clause is stored as an "or" of alternatives, each an "and" of atoms, with
// no alternative that includes another. In this form a clause has finitely many
// residuals, and equal ones get the same number, so a search over them ends.
#pragma once

#include <functional>
#include <unordered_map>

#include "tools/contract/language/actions.hpp"

namespace mondex::contract {

using Clause = Id;
inline constexpr Clause kFalse = 0;
inline constexpr Clause kTrue = 1;
inline constexpr std::size_t kMaxAlternatives = 1000;
/// All stored clauses and residuals together may take about this much memory.
inline constexpr std::size_t kMaxClauseBytes = 1U << 30U;

/// A clause whose outermost operator is neither "and" nor "or".
struct Atom {
  enum class Kind : std::uint8_t {
    obliged,    ///< O(words) else a
    forbidden,  ///< F(words) else a
    box,        ///< [words] a
    diamond,    ///< <words> a
    permitted,  ///< P(words), which are one guard
    always,     ///< always a
    until,      ///< a until b
    one_of,     ///< O(choices[0]) xor O(choices[1]) xor ...
  };
  Kind kind{};
  Words words;
  Clause a = kFalse;
  Clause b = kFalse;
  std::vector<Words> choices;
  bool standing = false;  ///< A withdrawal ends this `always`.
  auto operator<=>(const Atom&) const = default;

  /// Returns the one guard of a `permitted` atom.
  [[nodiscard]] Id guard() const { return words.begin()->front().id; }
  /// Does it ask what could happen, which no single run shows?
  [[nodiscard]] bool needs_model() const {
    return kind == Kind::permitted || kind == Kind::diamond;
  }
};

/// What a clause can see of the state before a step.
struct Moment {
  Props props = 0;
  /// Says whether a `permitted` or `diamond` atom holds here. It is empty when
  /// there is no model to ask, and then they all count as true.
  std::function<bool(Id)> possible;
  /// If this is false, every `else` is ignored, so any breach is a violation.
  bool reparations = true;
  /// If so, `<A> true` also holds when the run itself goes on to complete A.
  bool run_is_evidence = false;
};

/// Builds the clauses of one contract, numbers them, and steps them.
class Clauses : public Actions {
 public:
  Clauses();

  Clause both(Clause a, Clause b);
  Clause either(Clause a, Clause b);
  Clause one_of(std::vector<Words> choices);
  Clause obliged(Words words, Clause reparation);
  Clause forbidden(const Words& words, Clause reparation);
  Clause box(const Words& words, Clause then);
  Clause diamond(const Words& words, Clause then);
  Clause permitted(const Words& words);
  Clause always(Clause a) { return of({Atom::Kind::always, {}, a}); }
  Clause until(Clause a, Clause b) { return of({Atom::Kind::until, {}, a, b}); }

  /// Returns the residual: what the clause still demands after this step.
  Clause after(Clause clause, const Moment& now, const Step& step);
  /// Is the clause satisfied if the run ends at this moment?
  bool can_end(Clause clause, const Moment& now);
  /// Returns small clauses that together demand the same, with reparations or
  /// without them.
  std::vector<Clause> parts(Clause clause);

  // Withdrawal, in withdrawal.cpp.

  /// Marks the `always` rules that need nothing to set them off.
  Clause with_standing_rules(Clause clause);
  /// Returns what still binds once a clause is withdrawn. Its marked rules
  /// stop, but whatever has already been set off remains.
  Clause spillover(Clause clause);
  /// Returns an equivalent clause in which only the marked rules are outermost,
  /// so that it can be written out without its marks.
  Clause with_spillover_inside(Clause clause);
  /// Does a box or a prohibition repeat by a star, outside any `always`?
  [[nodiscard]] bool has_outer_star(Clause clause) const;

  /// One alternative: the sorted numbers of atoms that must all hold.
  using Term = std::vector<Id>;
  /// A clause: alternatives of which at least one must hold.
  using Terms = std::vector<Term>;

  [[nodiscard]] const Terms& terms(Clause id) const { return clauses_[id]; }
  [[nodiscard]] const Atom& atom(Id id) const { return atoms_[id]; }
  /// Adds each atom in the clause, at any depth.
  void gather_atoms(Clause clause, std::set<Id>& atoms) const;
  /// Does the clause have a permission or a diamond, at any depth?
  [[nodiscard]] bool needs_model(Clause clause) const;

  struct Size {
    Id atoms;
    Id clauses;
    std::size_t bytes;
  };
  [[nodiscard]] Size size() const {
    return {atoms_.size(), clauses_.size(), bytes_};
  }
  /// Forgets each clause that was made since it had this size.
  void shrink(const Size& size);

 private:
  void take_room(std::size_t bytes);
  Clause of(Atom atom);
  Clause of(Terms terms);
  Clause guarded(Atom::Kind kind, Words words, Clause then);
  Clause substitute(Clause clause, const std::function<Clause(Id)>& replace);
  Clause substitute(const Term& term, const std::function<Clause(Id)>& replace);
  /// Is the atom in every alternative of the clause?
  [[nodiscard]] bool each_way_demands(Clause clause, Id atom) const;
  Clause as_standing_rule(Id id);
  void add_parts(Id id, std::vector<Clause>& all);
  Clause one_of_after(const Atom& atom, Props props, const Step& step);
  Clause atom_after(Id id, const Moment& now, const Step& step);
  bool atom_can_end(Id id, const Moment& now);

  Numbering<Atom> atoms_;
  Numbering<Terms> clauses_;
  /// Remembers the results of `both`, by the pair of its operands.
  std::unordered_map<std::uint64_t, Clause> conjunctions_;
  std::size_t bytes_ = 0;
};

}  // namespace mondex::contract
