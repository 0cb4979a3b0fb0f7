#include "proofs/search/questions.hpp"

#include "world/parallel.hpp"
#include "world/stop.hpp"

namespace mondex::proofs {

Questions::Questions(const SafetyCase& about, Deadline deadline)
    : operation_(about.operation), deadline_(deadline) {
  const std::set<std::string> none_dropped;
  Theory theory(operation_, none_dropped);
  try {
    around_ = about.state(theory, Logs::as_sets);
  } catch (const world::Inconclusive& error) {
    throw world::Inconclusive(operation_ +
                              " could not be followed: " + error.what());
  }
  Bool safe = true;
  for (const Goal& goal : theory.goals()) {
    if (!goal.is_witness) safe = all(safe, goal.formula);
  }
  aims_[kSafety] = safe;
  for (const auto& [words, happens] : around_.expected) aims_[words] = !happens;
  for (const Term each : theory.hypotheses()) solver_.assume(Bool(each));
}

Questions::~Questions() { context_.enter(); }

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

const Solution& Questions::refutation() const {
  if (!refutation_) throw std::logic_error("no lemma has been refuted");
  return *refutation_;
}

std::vector<Sample> Questions::samples_at(
    const std::vector<AtomTerms>& points) const {
  const Solution& solution = refutation();
  std::vector<Sample> samples;
  for (const auto& [family, applies, truths] : points) {
    if (!solution.holds(applies)) continue;
    Sample& sample = samples.emplace_back(Sample{family});
    for (std::size_t atom = 0; atom < truths.size(); ++atom) {
      sample.truths[atom] = solution.holds(truths[atom]);
    }
  }
  return samples;
}

bool Questions::prove(Lemma& lemma, const Clauses& assumed) {
  context_.enter();
  const Bool aim = aims_.contains(lemma.aim) ? aims_.at(lemma.aim) : true;
  if (possible(!all(aim, holds_at(around_.after, lemma.keeps)), assumed)) {
    refutation_.emplace(solver_.solution());
    return false;
  }
  const std::set<Term> core = solver_.core();
  lemma.uses = assumed;
  std::erase_if(lemma.uses, [&](const Clause& each) {
    return !core.contains(switches_.at(each));
  });
  return true;
}

bool Questions::misses(const Aim& aim) const {
  return aims_.contains(aim) && !refutation().holds(aims_.at(aim));
}

std::vector<bool> Questions::atoms_before() const {
  std::vector<bool> all;
  for (const AtomTerms& point : around_.before) {
    all.push_back(refutation().holds(point.applies));
    for (const Bool truth : point.truths)
      all.push_back(refutation().holds(truth));
  }
  return all;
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
