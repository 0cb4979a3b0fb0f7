#include "proofs/search/candidates.hpp"

#include "tests/support/property.hpp"

namespace mondex::proofs {
namespace {

constexpr unsigned kAssignments = 1U << 7U;

/// The fewest atoms in one of which each sample differs from the point.
int shortest_by_trying_all(const AtomSet& point, const Samples& samples) {
  int least = INT_MAX;
  for (unsigned atoms = 1; atoms < kAssignments; ++atoms) {
    const auto differs = [&](const AtomSet& each) {
      return ((each ^ point) & AtomSet(atoms)).any();
    };
    if (std::ranges::all_of(samples.all(), differs))
      least = std::min(least, std::popcount(atoms));
  }
  return least;
}

TEST_CASE("a guessed clause is a shortest one that rules a state out") {
  test::check_property(1, [] {
    const auto any_sample =
        rc::gen::resize(100, rc::gen::inRange(0U, kAssignments));
    ByFamily<Samples> samples;
    for (int more = *rc::gen::inRange(1, 60); more > 0; --more)
      samples[Family::payment].add(*any_sample);
    const Sample point{Family::payment, *any_sample};
    const int size = *rc::gen::element(1, 2, 3, 4);
    const int shortest =
        shortest_by_trying_all(point.truths, samples[Family::payment]);
    const auto found =
        clause_against({&point, 1}, samples, {static_cast<std::size_t>(size)});
    RC_ASSERT(found.has_value() == (shortest <= size));
    if (!found) return;
    RC_ASSERT(std::ssize(found->premises) + std::ssize(found->conclusions) ==
              shortest);
    RC_ASSERT(found->is_falsified_by(point));
    for (const AtomSet& each : samples[Family::payment].all())
      RC_ASSERT(!found->is_falsified_by({Family::payment, each}));
  });
}

}  // namespace
}  // namespace mondex::proofs
