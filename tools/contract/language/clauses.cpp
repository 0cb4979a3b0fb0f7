#include "tools/contract/language/clauses.hpp"

#include <algorithm>

namespace mondex::contract {
namespace {

/// A node of a map, or a small vector, takes about this much memory.
constexpr std::size_t kNodeBytes = 64;

std::size_t bytes_of(const Words& words) {
  std::size_t bytes = 0;
  for (const Word& word : words)
    bytes += kNodeBytes + word.size() * sizeof(Letter);
  return bytes;
}

void check_alternatives(std::size_t alternatives) {
  if (alternatives <= kMaxAlternatives) return;
  throw world::Inconclusive("a clause has more than 1000 alternatives");
}

}  // namespace

/// The first two clauses are kFalse, which has no alternative, and kTrue, whose
/// one alternative demands nothing.
Clauses::Clauses() {
  clauses_.id({});
  clauses_.id({Term{}});
}

void Clauses::shrink(const Size& size) {
  atoms_.shrink(size.atoms);
  clauses_.shrink(size.clauses);
  conjunctions_.clear();
  bytes_ = size.bytes;
}

/// Counts newly stored bytes against kMaxClauseBytes.
void Clauses::take_room(std::size_t bytes) {
  bytes_ += bytes;
  if (bytes_ > kMaxClauseBytes)
    throw world::Inconclusive("what is left of the clauses has filled 1 GiB");
}

/// Returns the clause that demands only this atom.
Clause Clauses::of(Atom atom) {
  spend(1 + atom.words.size() + atom.choices.size());
  std::size_t bytes = 4 * kNodeBytes + bytes_of(atom.words);
  for (const Words& choice : atom.choices) bytes += bytes_of(choice);
  const Id fresh = atoms_.size();
  const Id id = atoms_.id(std::move(atom));
  if (id == fresh) take_room(bytes);
  return clauses_.id({{id}});
}

/// Returns the clause with these alternatives. One that includes all the atoms
/// of another adds nothing, since "a or (a and b)" is "a", so it is dropped.
/// Taking the shortest first means that none has to be dropped once it is kept.
Clause Clauses::of(Terms terms) {
  std::ranges::sort(terms, {}, &Term::size);
  Terms least;
  for (Term& term : terms) {
    spend((1 + least.size()) * (1 + term.size()));
    const auto covers = [&](const Term& kept) {
      return std::ranges::includes(term, kept);
    };
    if (std::ranges::none_of(least, covers)) least.push_back(std::move(term));
    check_alternatives(least.size());
  }
  std::ranges::sort(least);
  std::size_t bytes = kNodeBytes;
  for (const Term& term : least) bytes += kNodeBytes + term.size() * sizeof(Id);
  const Clause fresh = clauses_.size();
  const Clause made = clauses_.id(std::move(least));
  if (made == fresh) take_room(bytes);
  return made;
}

/// Multiplies out: each alternative of `a` is joined with each one of `b`.
Clause Clauses::both(Clause a, Clause b) {
  if (a > b) std::swap(a, b);
  if (a == kFalse) return kFalse;
  if (a == kTrue || a == b) return b;
  const std::uint64_t key = std::uint64_t{a} << 32U | b;
  if (const auto known = conjunctions_.find(key); known != conjunctions_.end())
    return known->second;
  Terms terms;
  for (const Term& left : clauses_[a]) {
    for (const Term& right : clauses_[b]) {
      spend(left.size() + right.size());
      std::ranges::set_union(left, right,
                             std::back_inserter(terms.emplace_back()));
    }
  }
  const Clause made = of(std::move(terms));
  take_room(kNodeBytes);
  conjunctions_.emplace(key, made);
  return made;
}

Clause Clauses::either(Clause a, Clause b) {
  if (a > b) std::swap(a, b);
  if (a == kTrue) return kTrue;
  if (a == kFalse || a == b) return b;
  Terms terms = clauses_[a];
  terms.insert(terms.end(), clauses_[b].begin(), clauses_[b].end());
  return of(std::move(terms));
}

/// Once a choice has been carried out, the others are forbidden.
Clause Clauses::one_of(std::vector<Words> choices) {
  std::erase(choices, Words{});
  for (Words& each : choices) each = unfolded(std::move(each));
  std::ranges::sort(choices);
  if (choices.empty()) return kFalse;
  if (choices[0].contains({})) {
    Words others;
    for (Words& each : std::span(choices).subspan(1)) others.merge(each);
    return forbidden(others, kFalse);
  }
  if (choices.size() == 1) return obliged(choices[0], kFalse);
  if (choices.front() == choices.back()) return kFalse;
  return of({.kind = Atom::Kind::one_of, .choices = std::move(choices)});
}

/// An empty word has been carried out in full, which meets the obligation. With
/// no word left it can never be met, so the reparation falls due.
Clause Clauses::obliged(Words words, Clause reparation) {
  words = unfolded(std::move(words));
  if (words.contains({})) return kTrue;
  return words.empty()
             ? reparation
             : of({Atom::Kind::obliged, std::move(words), reparation});
}

/// Builds a prohibition or a box, which both demand `then` at the end of each
/// word. An empty word has already ended, so it demands `then` at once.
Clause Clauses::guarded(Atom::Kind kind, Words words, Clause then) {
  words = unfolded(std::move(words));
  const Clause now = words.erase(Word{}) != 0 ? then : kTrue;
  return words.empty() ? now : both(now, of({kind, std::move(words), then}));
}

Clause Clauses::forbidden(const Words& words, Clause reparation) {
  return guarded(Atom::Kind::forbidden, words, reparation);
}

Clause Clauses::box(const Words& words, Clause then) {
  // This is how papers that lack `always` write it.
  const Letter first = words.begin()->front();
  if (first.kind == Letter::Kind::star && words == star(any()))
    return always(then);
  return guarded(Atom::Kind::box, words, then);
}

Clause Clauses::diamond(const Words& words, Clause then) {
  return of({Atom::Kind::diamond, words, then});
}

/// A model is only ever asked about one step, so `P(a.b)` is unfolded into
/// `P(a) and [a] P(b)`, working back from the end of each word.
Clause Clauses::permitted(const Words& words) {
  Clause all = kTrue;
  for (const Word& word : words) {
    Clause rest = kTrue;
    for (std::size_t i = word.size(); i-- > 0;) {
      const Words first{{word[i]}};
      if (word[i].kind == Letter::Kind::star)
        rest = both(permitted(repeated(word[i].id)), rest);
      if (rest != kTrue) rest = box(first, rest);
      if (word[i].kind == Letter::Kind::guard)
        rest = both(of({Atom::Kind::permitted, first}), rest);
    }
    all = both(all, rest);
  }
  return all;
}

/// Replaces each atom by a clause, and keeps the "and" and "or" between them.
Clause Clauses::substitute(Clause clause,
                           const std::function<Clause(Id)>& replace) {
  Clause some = kFalse;
  for (const Term& term : clauses_[clause]) {
    if (some != kTrue) some = either(some, substitute(term, replace));
  }
  return some;
}

/// Does the same for one alternative. Joining the replacements two at a time
/// would store every partial result, so those that have a single alternative,
/// as most do, are merged first and stored once.
Clause Clauses::substitute(const Term& term,
                           const std::function<Clause(Id)>& replace) {
  spend(term.size());
  if (term.size() == 1) return replace(term[0]);
  Clause others = kTrue;
  Term plain;
  for (const Id id : term) {
    const Clause part = replace(id);
    if (part == kFalse) return kFalse;
    const Terms& terms = clauses_[part];
    if (terms.size() > 1) {
      others = both(others, part);
    } else {
      spend(terms[0].size());
      plain.insert(plain.end(), terms[0].begin(), terms[0].end());
    }
  }
  if (plain.empty()) return others;
  std::ranges::sort(plain);
  plain.erase(std::ranges::unique(plain).begin(), plain.end());
  return both(others, of(Terms{plain}));
}

Clause Clauses::after(Clause clause, const Moment& now, const Step& step) {
  return substitute(clause, [&](Id id) { return atom_after(id, now, step); });
}

Clause Clauses::one_of_after(const Atom& atom, Props props, const Step& step) {
  std::vector<Words> left;
  int carried_out = 0;
  for (const Words& choice : atom.choices) {
    left.push_back(done(choice, props) ? Words{Word{}}
                                       : tails(choice, props, step));
    if (left.back().contains({}) && ++carried_out == 2) return kFalse;
  }
  return one_of(std::move(left));
}

/// The meaning of each operator, as what it leaves to do after one step.
Clause Clauses::atom_after(Id id, const Moment& now, const Step& step) {
  const Atom& atom = atoms_[id];
  const auto stepped = [&](Clause clause) { return after(clause, now, step); };
  const auto itself = [&] { return clauses_.id({{id}}); };
  // The body of a box is not a reparation, so it applies even without them.
  const Clause then =
      now.reparations || atom.kind == Atom::Kind::box ? atom.a : kFalse;
  switch (atom.kind) {
    case Atom::Kind::obliged:
      if (done(atom.words, now.props)) return kTrue;
      return obliged(tails(atom.words, now.props, step), then);
    case Atom::Kind::forbidden:
    case Atom::Kind::box: {
      const Clause later =
          guarded(atom.kind, tails(atom.words, now.props, step), then);
      // A word of tests alone ends before this step, so `then` sees the step.
      return done(atom.words, now.props) ? both(later, stepped(then)) : later;
    }
    case Atom::Kind::always: return both(stepped(atom.a), itself());
    case Atom::Kind::until:
      return either(stepped(atom.b), both(stepped(atom.a), itself()));
    case Atom::Kind::one_of: return one_of_after(atom, now.props, step);
    // These ask only about the present state, so they leave nothing to do.
    case Atom::Kind::permitted:
    case Atom::Kind::diamond: break;
  }
  if (atom_can_end(id, now)) return kTrue;
  return now.run_is_evidence && atom.a == kTrue
             ? stepped(obliged(atom.words, kFalse))
             : kFalse;
}

bool Clauses::can_end(Clause clause, const Moment& now) {
  return substitute(clause, [&](Id id) {
           return atom_can_end(id, now) ? kTrue : kFalse;
         }) == kTrue;
}

/// The meaning of each operator when no step is left to take.
bool Clauses::atom_can_end(Id id, const Moment& now) {
  const Atom& atom = atoms_[id];
  switch (atom.kind) {
    case Atom::Kind::obliged: return done(atom.words, now.props);
    case Atom::Kind::forbidden:
    case Atom::Kind::box:
      return !done(atom.words, now.props) || can_end(atom.a, now);
    case Atom::Kind::always: return can_end(atom.a, now);
    case Atom::Kind::until: return can_end(atom.b, now);
    case Atom::Kind::one_of:
      return std::ranges::count_if(atom.choices, [&](const Words& choice) {
               return done(choice, now.props);
             }) == 1;
    case Atom::Kind::permitted:
    case Atom::Kind::diamond: break;
  }
  return !now.possible || now.possible(id) ||
         (now.run_is_evidence && atom.a == kTrue &&
          done(atom.words, now.props));
}

bool Clauses::each_way_demands(Clause clause, Id atom) const {
  return std::ranges::all_of(clauses_[clause], [&](const Term& term) {
    return std::ranges::binary_search(term, atom);
  });
}

std::vector<Clause> Clauses::parts(Clause clause) {
  if (clause == kFalse) return {kFalse};
  Terms rest = clauses_[clause];
  std::vector<Clause> all;
  for (const Id id : clauses_[clause][0]) {
    if (!each_way_demands(clause, id)) continue;
    for (Term& term : rest) std::erase(term, id);
    add_parts(id, all);
  }
  if (rest.size() > 1) all.push_back(of(std::move(rest)));
  return all;
}

/// `always`, a box and a prohibition hold of a whole if they hold of each part.
void Clauses::add_parts(Id id, std::vector<Clause>& all) {
  const Atom& atom = atoms_[id];
  if (atom.kind == Atom::Kind::always) {
    for (const Clause part : parts(atom.a)) all.push_back(always(part));
  } else if (atom.kind == Atom::Kind::box) {
    for (const Clause part : parts(atom.a)) {
      for (const Word& word : atom.words) all.push_back(box({word}, part));
    }
  } else if (atom.kind == Atom::Kind::forbidden) {
    for (const Word& word : atom.words)
      all.push_back(forbidden({word}, atom.a));
  } else {
    all.push_back(clauses_.id({{id}}));
  }
}

void Clauses::gather_atoms(Clause clause, std::set<Id>& atoms) const {
  for (const Term& term : clauses_[clause]) {
    for (const Id id : term) {
      if (!atoms.insert(id).second) continue;
      gather_atoms(atoms_[id].a, atoms);
      gather_atoms(atoms_[id].b, atoms);
    }
  }
}

bool Clauses::needs_model(Clause clause) const {
  std::set<Id> atoms;
  gather_atoms(clause, atoms);
  return std::ranges::any_of(atoms,
                             [&](Id id) { return atoms_[id].needs_model(); });
}

}  // namespace mondex::contract
