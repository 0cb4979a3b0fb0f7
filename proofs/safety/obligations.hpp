// What must be proved of the initial state and of each step for the money to be
// safe. A verdict of `safe` rests on this file and on what it includes, which
// docs/assurance.md lists, and not on the search that chose the clauses.
#pragma once

#include <string>

#include "proofs/jobs.hpp"
#include "proofs/safety/atoms.hpp"

namespace mondex::proofs {

/// The atoms of one family at one point of a symbolic world.
struct AtomTerms {
  Family family{};
  Bool applies;
  std::vector<Bool> truths;
};

std::vector<AtomTerms> atom_terms(const spec::Protocol<Symbolic>& protocol,
                                  const Vocabulary& vocabulary,
                                  const auto& world,
                                  const spec::Points<Symbolic>& at) {
  std::vector<AtomTerms> points;
  const auto visit = [&](Family family, Bool applies, auto&& ask) {
    AtomTerms point{family, applies};
    ask([&](Bool truth, const auto&... /*words*/) {
      point.truths.push_back(truth);
    });
    point.truths.resize(std::min(point.truths.size(), kMaxAtoms));
    points.push_back(point);
  };
  Atoms(protocol, vocabulary, world).for_each_point(at, visit);
  return points;
}

/// The atoms at the points where an invariant is assumed, and at the arbitrary
/// points, one for each family, where it is to be proved.
struct AroundStep {
  std::vector<AtomTerms> before;
  std::vector<AtomTerms> after;
  /// What a designer expects to be possible, by the words that say that it
  /// never is.
  std::map<std::string, Bool> expected{};
};

Bool holds_at(const std::vector<AtomTerms>& points, const Clause& clause);
Bool holds_at(const std::vector<AtomTerms>& points, const Clauses& clauses);

/// How the logs of the purses that do not act are modelled. Arbitrary sets
/// allow every world that slots do, and are quicker to ask about.
enum class Logs : std::uint8_t { as_slots, as_sets };

/// The initial state, any step of one operation, or the recovery of a payment.
struct SafetyCase {
  std::string operation;
  /// States all that safety asks of it, and says where the invariant comes in.
  std::function<AroundStep(Theory&, Logs)> state;
};

struct Recoveries {
  std::vector<spec::Recovery> ways;
  /// It is assumed that a card to which one of the ways pays has room.
  bool need_room = false;
  /// They must also close a payment from a card to itself. Otherwise it must be
  /// proved that none is ever open.
  bool to_itself = false;

  [[nodiscard]] std::set<spec::Party> have_room(const spec::Table& table) const;
};

std::string never_accepted(const spec::Operation& row);

/// The cases of the protocol's claims. The arguments must outlive them.
std::vector<SafetyCase> safety_cases(const spec::Protocol<Symbolic>& protocol,
                                     const Vocabulary& vocabulary,
                                     const Recoveries& recoveries);

/// The obligations which show that the clauses are an invariant, and that with
/// them every step is safe.
std::vector<Job> safety_jobs(const std::vector<SafetyCase>& cases,
                             const Clauses& invariant);

}  // namespace mondex::proofs
