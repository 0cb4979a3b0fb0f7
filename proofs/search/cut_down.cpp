// It keeps what safety needs, then what those clauses need, and so on. Z3 finds
// a counterexample far sooner than a proof, so clauses are added one for each
// counterexample, and a claim is proved again only if it used a dropped clause.
#include "proofs/search/cut_down.hpp"
#include "world/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <tuple>

namespace mondex::proofs {
namespace {

bool includes(const Clauses& clauses, const Clause& clause) {
  return std::ranges::find(clauses, clause) != clauses.end();
}

/// Proves the claim, assuming more of the invariant for as long as it fails.
bool prove_with_more(Questions& step, Claim& claim, Clauses assumed,
                     const Clauses& invariant) {
  while (!step.prove(claim, assumed)) {
    const std::vector<Sample> state = step.refuting_state();
    const auto found =
        std::ranges::find_if(invariant, [&](const Clause& clause) {
          return std::ranges::any_of(state, [&](const Sample& sample) {
            return clause.is_falsified_by(sample);
          });
        });
    if (found == invariant.end()) return false;
    assumed.push_back(*found);
  }
  return true;
}

class Cutter {
 public:
  Cutter(AllQuestions& cases, unsigned threads)
      : cases_(cases), threads_(threads), claims_(cases.size()) {}

  CutDown result;

  /// Proves one more claim of every case, and gives the clauses that they used
  /// and that were not yet kept.
  Clauses add(const Claim& claim, const Clauses& invariant) {
    Clauses& kept = result.enough;
    std::vector<std::atomic<bool>> failed(cases_.size());
    const auto first_failed = [&] {
      return static_cast<std::size_t>(
          std::ranges::find(failed, true,
                            [](auto& each) { return each.load(); }) -
          failed.begin());
    };
    world::in_parallel(cases_.size(), threads_, [&](std::size_t i) {
      if (first_failed() < i) return;
      failed[i] = !prove_with_more(*cases_[i], claims_[i].emplace_back(claim),
                                   kept, invariant);
    });
    if (first_failed() < cases_.size()) {
      result.unsafe_case = first_failed();
      return {};
    }
    Clauses added;
    for (const std::vector<Claim>& claims : claims_) {
      for (const Clause& each : claims.back().uses) {
        if (includes(kept, each)) continue;
        kept.push_back(each);
        added.push_back(each);
      }
    }
    return added;
  }

  /// Drops the clause if every claim can do without it.
  void try_without(const Clause& clause) {
    Clauses rest = result.enough;
    std::erase(rest, clause);
    auto claims = claims_;
    // One case at a time, so that the result does not depend on the threads.
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      for (auto claim = claims[i].rbegin(); claim != claims[i].rend();
           ++claim) {
        std::erase(claim->keeps, clause);
        if (includes(claim->uses, clause) && !cases_[i]->prove(*claim, rest))
          return;
      }
    }
    result.enough = rest;
    claims_ = claims;
  }

 private:
  AllQuestions& cases_;
  unsigned threads_;
  std::vector<std::vector<Claim>> claims_;  ///< by case
};

}  // namespace

CutDown cut_down(AllQuestions& cases, Clauses invariant, unsigned threads) {
  // A short clause is easier to read, and so is a plain "if ... then ...".
  const auto effort = [](const Clause& clause) {
    return std::tuple(clause.size(), clause.premises == 0, clause);
  };
  std::ranges::sort(invariant, {}, effort);
  Cutter cutter(cases, threads);
  Clauses added = cutter.add({.is_safe = true}, invariant);
  while (!added.empty()) added = cutter.add({.keeps = added}, invariant);
  if (cutter.result.unsafe_case) return cutter.result;

  // A clause was kept for the sake of earlier ones, so those are tried first.
  for (const Clause& clause : Clauses(cutter.result.enough))
    cutter.try_without(clause);
  std::ranges::sort(cutter.result.enough);
  return cutter.result;
}

}  // namespace mondex::proofs
