// The clauses of the contract language, and what is left of one after a step.
//
// A clause is kept as a set of alternatives, each a set of atoms, with
// supersets dropped. So it has finitely many residuals, and equal ones have one
// number.
#pragma once

#include <functional>
#include <unordered_map>

#include "spec/contract/actions.hpp"

namespace mondex::spec::contract {

using Clause = Id;
inline constexpr Clause kFalse = 0;
inline constexpr Clause kTrue = 1;
inline constexpr std::size_t kMaxAlternatives = 1000;
/// Of all the clauses and residuals that are kept, by a rough count.
inline constexpr std::size_t kMaxClauseBytes = 1U << 30U;

struct Atom {
  enum class Kind : std::uint8_t {
    obliged,    ///< O(words) else a
    forbidden,  ///< F(words) else a
    box,        ///< [words] a
    diamond,    ///< <words> a
    permitted,  ///< P(words), which are one guard
    always,     ///< always a
    until,      ///< a until b
    one_of,     ///< a xor b
  };
  Kind kind{};
  Words words;
  Clause a = kFalse;
  Clause b = kFalse;
  auto operator<=>(const Atom&) const = default;

  [[nodiscard]] Id guard() const { return words.begin()->front().id; }
  /// Does it ask what could happen, which no single run shows?
  [[nodiscard]] bool needs_model() const {
    return kind == Kind::permitted || kind == Kind::diamond;
  }
};

/// What a clause can see of the state before a step.
struct Moment {
  Props props = 0;
  /// The truth of a P or a diamond, by its atom. With no model they are true.
  std::function<bool(Id)> possible;
  bool reparations = true;
};

class Clauses : public Actions {
 public:
  Clauses();

  Clause both(Clause a, Clause b);
  Clause either(Clause a, Clause b);
  Clause one_of(Clause a, Clause b);
  Clause obliged(const Words& words, Clause reparation);
  Clause forbidden(const Words& words, Clause reparation);
  Clause box(const Words& words, Clause then);
  Clause diamond(const Words& words, Clause then);
  Clause permitted(const Words& words);
  Clause always(Clause a) { return of({Atom::Kind::always, {}, a}); }
  Clause until(Clause a, Clause b) { return of({Atom::Kind::until, {}, a, b}); }

  /// `d` in the semantics.
  Clause after(Clause clause, const Moment& now, const Step& step);
  /// `end` in the semantics.
  bool can_end(Clause clause, const Moment& now);
  /// What survives a withdrawal: all but the standing rules.
  Clause spillover(Clause clause);

  [[nodiscard]] const Atom& atom(Id id) const { return atoms_[id]; }
  /// Adds each atom in the clause, at any depth.
  void gather_atoms(Clause clause, std::set<Id>& atoms) const;
  /// Has it a permission or a diamond, at any depth?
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
  using Term = std::vector<Id>;
  using Terms = std::vector<Term>;

  void take_room(std::size_t bytes);
  Clause of(Atom atom);
  Clause of(Terms terms);
  Clause guarded(Atom::Kind kind, Words words, Clause then);
  Clause substitute(Clause clause, const std::function<Clause(Id)>& replace);
  Clause substitute(const Term& term, const std::function<Clause(Id)>& replace);
  Clause atom_after(Id id, const Moment& now, const Step& step);
  bool atom_can_end(Id id, const Moment& now);

  Table<Atom> atoms_;
  Table<Terms> clauses_;
  std::unordered_map<std::uint64_t, Clause> conjunctions_;
  std::size_t bytes_ = 0;
};

}  // namespace mondex::spec::contract
