// A clause rules a point out if it denies the values that some atoms have
// there. A sample keeps it if the sample differs from the point in one of those
// atoms. So the search is for a few atoms that meet every sample's set of
// differences.
#include "proofs/search/candidates.hpp"

namespace mondex::proofs {
namespace {

using Differences = std::vector<AtomSet>;

class ClauseFinder {
 public:
  std::optional<Clause> best;

  void search(const Sample& point, const Samples& samples, std::size_t size,
              const AtomSet& barred) {
    point_ = point;
    all_.clear();
    for (const AtomSet& each : samples.all())
      all_.push_back(each ^ point.truths);
    extend(all_, size, barred);
  }

 private:
  /// `left` is what no chosen atom meets, and `tried` leads to nothing new.
  void extend(const Differences& left, std::size_t more, AtomSet tried) {
    if (left.empty()) return consider();
    if (more == 0) return;
    AtomSet choices = ~tried;
    if (more == 1) {
      for (auto each = left.begin(); each != left.end() && choices.any();
           ++each)
        choices &= *each;
    } else {
      choices &= std::ranges::min(left, {}, [&](const AtomSet& each) {
        return (each & ~tried).count();
      });
    }
    for (std::size_t atom = 0; atom < kMaxAtoms && choices.any(); ++atom) {
      if (!choices[atom]) continue;
      Differences rest;
      std::ranges::copy_if(left, back_inserter(rest),
                           [&](const AtomSet& each) { return !each[atom]; });
      chosen_.set(atom);
      extend(rest, more - 1, tried);
      chosen_.reset(atom);
      tried.set(atom);
    }
  }

  /// A clause is less likely to hold by chance if each of its atoms is the only
  /// one that many samples keep it by.
  void consider() {
    Clause clause{point_.family};
    std::size_t support = SIZE_MAX;
    for (std::size_t atom = 0; atom < kMaxAtoms; ++atom) {
      if (!chosen_[atom]) continue;
      (point_.truths[atom] ? clause.premises : clause.conclusions)
          .push_back(atom);
      const AtomSet alone = AtomSet().set(atom);
      const auto kept = std::ranges::count_if(
          all_, [&](const AtomSet& each) { return (each & chosen_) == alone; });
      support = std::min(support, static_cast<std::size_t>(kept));
    }
    if (best && support <= best_support_) return;
    best = clause;
    best_support_ = support;
  }

  Sample point_;
  Differences all_;
  AtomSet chosen_;
  std::size_t best_support_ = 0;
};

}  // namespace

std::optional<Clause> clause_against(std::span<const Sample> state,
                                     const ByFamily<Samples>& samples,
                                     const Language& language) {
  constexpr std::size_t kPlainSize = 3;
  ClauseFinder finder;
  for (const auto& [size, barred] :
       {Language{std::min(kPlainSize, language.size), language.last_resort},
        {language.size}}) {
    for (std::size_t atoms = 1; atoms <= size && !finder.best; ++atoms) {
      for (const Sample& point : state)
        finder.search(point, samples[point.family], atoms,
                      barred[point.family]);
    }
  }
  return finder.best;
}

}  // namespace mondex::proofs
