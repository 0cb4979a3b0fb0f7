// Guesses a clause from samples.
#pragma once

#include <optional>
#include <span>
#include <unordered_set>

#include "proofs/safety/clauses.hpp"

namespace mondex::proofs {

/// The different samples of one family, in the order in which they came.
class Samples {
 public:
  void add(const AtomSet& truths) {
    if (known_.insert(truths).second) all_.push_back(truths);
  }
  [[nodiscard]] const std::vector<AtomSet>& all() const { return all_; }

 private:
  std::unordered_set<AtomSet> known_;
  std::vector<AtomSet> all_;
};

/// What clauses may be made of.
struct Language {
  std::size_t size = 4;  ///< A clause has at most this many atoms.
  /// These often hold by chance, so they are used only if no others will do.
  ByFamily<AtomSet> last_resort{};
};

/// A shortest clause that every sample keeps and that the state, at one of its
/// points, does not, if the language has any.
std::optional<Clause> clause_against(std::span<const Sample> state,
                                     const ByFamily<Samples>& samples,
                                     const Language& language);

}  // namespace mondex::proofs
