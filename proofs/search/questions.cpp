#include "proofs/search/questions.hpp"

#include "world/parallel.hpp"
#include "world/stop.hpp"

namespace mondex::proofs {

Questions::Questions(const SafetyCase& about, Deadline deadline)
    : operation_(about.operation), deadline_(deadline), safe_(true) {
  const std::set<std::string> none_dropped;
  Theory theory(operation_, none_dropped);
  try {
    around_ = about.state(theory, Logs::as_sets);
  } catch (const world::Inconclusive& error) {
    throw world::Inconclusive(operation_ +
                              " could not be followed: " + error.what());
  }
  for (const Goal& goal : theory.goals()) {
    if (!goal.is_witness) safe_ = all(safe_, goal.formula);
  }
  for (const Term each : theory.hypotheses()) solver_.assume(Bool(each));
  name_atoms(around_.before);
  name_atoms(around_.after);
}

Questions::~Questions() { context_.enter(); }

// With a plain symbol for each atom, a clause costs Z3 next to nothing to read.
void Questions::name_atoms(std::vector<AtomTerms>& points) {
  for (AtomTerms& point : points) {
    for (Bool& truth : point.truths) {
      const auto symbol = arbitrary<Bool>("atom" + std::to_string(named_++));
      solver_.assume(iff(symbol, truth));
      truth = symbol;
    }
  }
}

bool Questions::possible(Bool formula, const Clauses& assumed) {
  std::vector<Term> on;
  for (const Clause& clause : assumed) {
    const auto [found, added] = switches_.try_emplace(clause);
    if (added) {
      const auto symbol =
          arbitrary<Bool>("clause" + std::to_string(switches_.size()));
      solver_.assume(implies(symbol, holds_at(around_.before, clause)));
      found->second = symbol.term;
    }
    on.push_back(found->second);
  }
  const std::chrono::duration<double> left =
      deadline_ - std::chrono::steady_clock::now();
  solver_.set_timeout(left.count());
  const Answer answer = left.count() > 0 && !world::must_stop()
                            ? solver_.check(formula, on)
                            : Answer::unknown;
  if (answer != Answer::unknown) return answer == Answer::sat;
  if (world::must_stop()) throw world::Inconclusive(world::stop_reason);
  throw world::Inconclusive(
      std::chrono::steady_clock::now() >= deadline_
          ? "the time ran out; try a longer --timeout"
          : "Z3 gave up on " + operation_ +
                "; try rules that multiply and divide only by constants");
}

std::vector<Sample> Questions::samples_at(
    const std::vector<AtomTerms>& points) const {
  const Solution solution = solver_.solution();
  std::vector<Sample> samples;
  for (const auto& [family, applies, truths] : points) {
    if (!solution.holds(applies)) continue;
    Sample& sample = samples.emplace_back(Sample{family});
    for (std::size_t atom = 0; atom < truths.size(); ++atom) {
      sample.truths |= AtomSet{solution.holds(truths[atom])} << atom;
    }
  }
  return samples;
}

std::vector<Sample> Questions::way_out(const Clauses& clauses) {
  context_.enter();
  if (!possible(!holds_at(around_.after, clauses), clauses)) return {};
  return samples_at(around_.after);
}

bool Questions::prove(Claim& claim, const Clauses& assumed) {
  context_.enter();
  const Bool holds =
      all(implies(claim.is_safe, safe_), holds_at(around_.after, claim.keeps));
  if (possible(!holds, assumed)) return false;
  const std::set<Term> core = solver_.core();
  claim.uses = assumed;
  std::erase_if(claim.uses, [&](const Clause& each) {
    return !core.contains(switches_.at(each));
  });
  return true;
}

std::vector<std::string> Questions::never(const Clauses& invariant) {
  context_.enter();
  std::vector<std::string> found;
  for (const auto& [condition, words] : around_.expected) {
    if (!possible(condition, invariant)) found.push_back(words);
  }
  return found;
}

std::vector<Sample> Questions::refuting_state() {
  context_.enter();
  return samples_at(around_.before);
}

AllQuestions questions_about(const std::vector<SafetyCase>& cases,
                             Deadline deadline, unsigned threads) {
  AllQuestions all(cases.size());
  world::in_parallel(cases.size(), threads, [&](std::size_t i) {
    all[i] = std::make_unique<Questions>(cases[i], deadline);
  });
  return all;
}

}  // namespace mondex::proofs
