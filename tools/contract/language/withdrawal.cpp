// What a withdrawal ends of a clause, and what spills over.
#include <algorithm>

#include "tools/contract/language/clauses.hpp"

namespace mondex::contract {

Clause Clauses::with_standing_rules(Clause clause) {
  return substitute(clause, [&](Id id) { return as_standing_rule(id); });
}

/// An inner `always` stands too if nothing decides whether it applies. One that
/// is only an alternative is set off by the failure of the others.
Clause Clauses::as_standing_rule(Id id) {
  const Atom& atom = atoms_[id];
  if (atom.kind != Atom::Kind::always) return clauses_.id({{id}});
  const Clause body = substitute(atom.a, [&](Id inner) {
    return each_way_demands(atom.a, inner) ? as_standing_rule(inner)
                                           : clauses_.id({{inner}});
  });
  return of({.kind = atom.kind, .a = body, .standing = true});
}

Clause Clauses::spillover(Clause clause) {
  return substitute(clause, [&](Id id) {
    return atoms_[id].standing ? kTrue : clauses_.id({{id}});
  });
}

/// `always C` means the same as `C and next always C`.
Clause Clauses::with_spillover_inside(Clause clause) {
  return substitute(clause, [&](Id id) {
    const Atom& atom = atoms_[id];
    const Clause itself = clauses_.id({{id}});
    if (atom.kind != Atom::Kind::always || atom.standing) return itself;
    return both(with_spillover_inside(atom.a), box(any(), itself));
  });
}

bool Clauses::has_outer_star(Clause clause) const {
  const auto has_star = [](const Word& word) {
    return std::ranges::count(word, Letter::Kind::star, &Letter::kind) != 0;
  };
  const auto repeats = [&](Id id) {
    const Atom& atom = atoms_[id];
    return (atom.kind == Atom::Kind::box ||
            atom.kind == Atom::Kind::forbidden) &&
           std::ranges::any_of(atom.words, has_star);
  };
  return std::ranges::any_of(clauses_[clause], [&](const Term& term) {
    return std::ranges::any_of(term, repeats);
  });
}

}  // namespace mondex::contract
