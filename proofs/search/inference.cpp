#include "proofs/search/inference.hpp"
#include "world/parallel.hpp"

#include <algorithm>

#include <mutex>
#include <optional>

namespace mondex::proofs {
namespace {

/// The samples so far and the clauses that they allow. Threads share it.
class Candidates {
 public:
  Candidates(ByFamily<Samples> samples, int size)
      : samples_(std::move(samples)), size_(size) {
    for (const Family family : kFamilies) choose(family);
  }

  [[nodiscard]] Clauses clauses() {
    const std::scoped_lock lock(mutex_);
    Clauses all;
    for (const Clauses& each : clauses_.items)
      all.insert(all.end(), each.begin(), each.end());
    return all;
  }

  void add(const Sample& sample) {
    const std::scoped_lock lock(mutex_);
    samples_[sample.family].seen.insert(sample.truths);
    const auto falsified = [&](const Clause& each) {
      return each.is_falsified_by(sample);
    };
    if (std::ranges::any_of(clauses_[sample.family], falsified))
      choose(sample.family);
  }

 private:
  void choose(Family family) {
    clauses_[family] = candidates(family, samples_[family], size_);
  }

  std::mutex mutex_;
  ByFamily<Samples> samples_;
  int size_;
  ByFamily<Clauses> clauses_;
};

}  // namespace

// A state that a step reaches from within the candidates must satisfy any
// inductive invariant that they imply. So it is as good a sample as a real one.
Clauses strongest_invariant(AllQuestions& cases, ByFamily<Samples> samples,
                            int size, unsigned threads) {
  Candidates candidates(std::move(samples), size);
  std::vector<std::optional<Clauses>> keeps(cases.size());
  const auto settle = [&](std::size_t i) {
    for (Clauses clauses; keeps[i] != (clauses = candidates.clauses());) {
      const auto after = cases[i]->way_out(clauses);
      for (const Sample& sample : after) candidates.add(sample);
      if (after.empty()) {
        keeps[i] = clauses;
        return;
      }
    }
  };
  while (std::ranges::count(keeps, candidates.clauses()) != std::ssize(keeps)) {
    world::in_parallel(cases.size(), threads, settle);
  }
  return candidates.clauses();
}

}  // namespace mondex::proofs
