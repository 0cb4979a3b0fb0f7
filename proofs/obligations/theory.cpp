#include "proofs/obligations/theory.hpp"

#include <algorithm>

namespace mondex::proofs {

void Theory::prove(const std::string& level, const std::string& name,
                   Bool claim) {
  const std::string full = level + "/" + operation_ + "/" + name;
  const auto known = std::ranges::find(goals_, full, &Goal::name);
  if (known == goals_.end()) {
    goals_.push_back({full, claim});
  } else {
    known->formula = all(known->formula, claim);
  }
}

void Theory::witness(const std::string& level, const std::string& name,
                     Bool formula) {
  goals_.push_back({level + "/" + operation_ + "/" + name, formula, true});
}

std::vector<Term> Theory::hypotheses() const {
  std::vector<Term> terms = Context::current().typing;
  terms.insert(terms.end(), hypotheses_.begin(), hypotheses_.end());
  return terms;
}

}  // namespace mondex::proofs
