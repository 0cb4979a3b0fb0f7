#include "proofs/search/inference.hpp"

#include "world/parallel.hpp"

namespace mondex::proofs {
namespace {

/// With more, several cases would each guess a clause for the same purpose.
constexpr std::size_t kCasesInARound = 6;

void drop_falsified(Clauses& clauses, const std::vector<Sample>& samples) {
  std::erase_if(clauses, [&](const Clause& clause) {
    return std::ranges::any_of(samples, [&](const Sample& each) {
      return clause.is_falsified_by(each);
    });
  });
}

bool is_for(const Lemma& lemma, const Aim& aim, const Clauses& needed) {
  return lemma.aim == aim ||
         std::ranges::any_of(lemma.keeps, [&](const Clause& each) {
           return needed.contains(each);
         });
}

}  // namespace

struct Inference::Findings {
  std::size_t in_case = 0;
  Clauses guessed;
  std::vector<Sample> samples;
  std::optional<Obstacle> obstacle;
};

Inference::Inference(AllQuestions& cases, ByFamily<Samples> samples,
                     const Language& language, Clauses first_guess,
                     unsigned threads)
    : cases_(cases),
      samples_(std::move(samples)),
      language_(language),
      threads_(threads),
      guessed_(std::move(first_guess)),
      proved_(cases.size()) {}

// The cases share nothing within a round, so the threads cannot change the
// result.
std::optional<Obstacle> Inference::show(const Aim& aim) {
  for (std::size_t next = 0;;) {
    const Clauses needed = needed_for(aim);
    std::vector<std::pair<std::size_t, Lemma>> tasks;
    for (std::size_t asked = 0;
         asked < cases_.size() && tasks.size() < kCasesInARound; ++asked) {
      const std::size_t i = next++ % cases_.size();
      Lemma lemma = still_to_prove(i, aim, needed);
      if (!lemma.aim.empty() || !lemma.keeps.empty())
        tasks.emplace_back(i, std::move(lemma));
    }
    if (tasks.empty()) return std::nullopt;
    std::vector<Findings> findings(tasks.size());
    world::in_parallel(tasks.size(), threads_, [&](std::size_t i) {
      findings[i] = work_on(tasks[i].first, tasks[i].second);
    });
    take_in(findings);
    for (const Findings& each : findings) {
      if (each.obstacle) return each.obstacle;
    }
  }
}

/// The clauses that the aim uses, those that they use, and so on.
Clauses Inference::needed_for(const Aim& aim) const {
  Clauses needed;
  for (std::size_t known = SIZE_MAX; known != needed.size();) {
    known = needed.size();
    for (const std::vector<Lemma>& lemmas : proved_) {
      for (const Lemma& each : lemmas) {
        if (is_for(each, aim, needed))
          needed.insert(each.uses.begin(), each.uses.end());
      }
    }
  }
  return needed;
}

Lemma Inference::still_to_prove(std::size_t i, const Aim& aim,
                                const Clauses& needed) const {
  Lemma rest{cases_[i]->aims().contains(aim) ? aim : "", needed};
  for (const Lemma& each : proved_[i]) {
    if (each.aim == aim) rest.aim.clear();
    for (const Clause& kept : each.keeps) rest.keeps.erase(kept);
  }
  return rest;
}

auto Inference::work_on(std::size_t i, Lemma lemma) -> Findings {
  Questions& step = *cases_[i];
  Findings found{i, guessed_};
  ByFamily<Samples> samples = samples_;
  while (!step.prove(lemma, found.guessed)) {
    if (const auto clause = clause_against(step.before(), samples, language_)) {
      found.guessed.insert(*clause);
      continue;
    }
    if (step.misses(lemma.aim)) {
      found.obstacle = {i, step.atoms_before()};
      return found;
    }
    // No invariant rules out the state before the step, so none rules out the
    // state after it. That is as good a sample as a real one.
    for (const Sample& each : step.after()) {
      samples[each.family].add(each.truths);
      found.samples.push_back(each);
    }
    drop_falsified(found.guessed, found.samples);
    drop_falsified(lemma.keeps, found.samples);
  }
  proved_[i].push_back(lemma);
  return found;
}

void Inference::take_in(const std::vector<Findings>& findings) {
  for (const Findings& each : findings) {
    for (const Clause& clause : each.guessed) {
      if (guessed_.insert(clause).second) guessed_for_[clause] = each.in_case;
    }
  }
  for (const Findings& each : findings) {
    drop_falsified(guessed_, each.samples);
    for (const Sample& sample : each.samples)
      samples_[sample.family].add(sample.truths);
  }
  for (std::vector<Lemma>& lemmas : proved_) {
    std::erase_if(lemmas, [&](const Lemma& each) {
      return !std::ranges::includes(guessed_, each.uses);
    });
  }
}

/// Changes the lemmas only if all of them can do without the clause.
void Inference::try_without(const Clause& clause, const Aim& aim) {
  Clauses rest = needed_for(aim);
  if (rest.erase(clause) == 0) return;
  auto proved = proved_;
  // The case for which it was guessed is the likeliest to need it.
  for (std::size_t asked = 0; asked < cases_.size(); ++asked) {
    const std::size_t i = (guessed_for_.at(clause) + asked) % cases_.size();
    for (Lemma& lemma : proved[i]) {
      if (!is_for(lemma, aim, rest) || !lemma.uses.contains(clause)) continue;
      std::erase_if(lemma.keeps,
                    [&](const Clause& each) { return !rest.contains(each); });
      if (!cases_[i]->prove(lemma, rest)) return;
    }
  }
  proved_ = proved;
}

Clauses Inference::cut_down(const Aim& aim) {
  const Clauses needed = needed_for(aim);
  // A short clause is easier to read, so the long ones are tried first.
  std::vector<Clause> order(needed.begin(), needed.end());
  std::ranges::sort(order, {}, [](const Clause& each) {
    return std::pair(-std::ssize(each.premises) - std::ssize(each.conclusions),
                     each);
  });
  for (const Clause& clause : order) {
    if (guessed_for_.contains(clause)) try_without(clause, aim);
  }
  return needed_for(aim);
}

}  // namespace mondex::proofs
