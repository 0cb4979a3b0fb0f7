#include "proofs/search/candidates.hpp"

#include "tests/support/property.hpp"

namespace mondex::proofs {
namespace {

constexpr AtomSet kAssignments = 1U << 6U;

bool allows(const Clauses& clauses, AtomSet truths) {
  return std::ranges::none_of(clauses, [&](const Clause& each) {
    return each.is_falsified_by({Family::payment, truths});
  });
}

Clauses every_true_clause(const Samples& samples, int size) {
  Clauses all;
  for (AtomSet premises = 0; premises < kAssignments; ++premises) {
    for (AtomSet conclusions = 0; conclusions < kAssignments; ++conclusions) {
      const Clause clause{Family::payment, premises, conclusions};
      const auto holds = [&](AtomSet truths) {
        return allows({clause}, truths);
      };
      if (clause.size() <= size && (premises & conclusions) == 0 &&
          std::ranges::all_of(samples.seen, holds)) {
        all.push_back(clause);
      }
    }
  }
  return all;
}

TEST_CASE("the candidates say just what all the short true clauses say") {
  test::check_property(1, [] {
    const auto any_sample =
        rc::gen::resize(100, rc::gen::inRange<AtomSet>(0, kAssignments));
    Samples samples{6, {*any_sample}};
    for (int more = *rc::gen::inRange(0, 40); more > 0; --more)
      samples.seen.insert(*any_sample);
    const int size = *rc::gen::element(1, 2, 3, 4);
    const Clauses found = candidates(Family::payment, samples, size);
    const Clauses all = every_true_clause(samples, size);
    for (AtomSet truths = 0; truths < kAssignments; ++truths) {
      RC_ASSERT(allows(found, truths) == allows(all, truths));
    }
  });
}

}  // namespace
}  // namespace mondex::proofs
