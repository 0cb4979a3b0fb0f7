#include "tools/safety/safety.hpp"

#include <rapidcheck/Random.h>

#include "proofs/search/conditions.hpp"
#include "proofs/search/unrolling.hpp"
#include "props/explore/find_harm.hpp"
#include "props/fuzz/attacker.hpp"
#include "world/stop.hpp"

namespace mondex::safety {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::uint64_t kFewRuns = 2000;
constexpr std::uint64_t kManyRuns = 20'000;

/// These are shares of the time that is left.
constexpr int kBriefly = 40;
constexpr int kAtLength = 4;

/// The cheapest ways to an answer are tried first.
class Inquiry {
 public:
  Inquiry(const variants::Variant& variant, const Options& options)
      : variant_(variant),
        options_(options),
        conditions_(proofs::own_conditions(variant.symbolic,
                                           after(options.timeout_seconds))) {}

  Answer run() && {
    const bool settled = explore() || fuzz(kFewRuns) || prove(false) ||
                         unroll(kBriefly) || prove(true) || fuzz(kManyRuns) ||
                         unroll(kAtLength);
    if (settled && !answer_.attack && !answer_.pays) fuzz(kManyRuns);
    if (!answer_.attack && conditions_.unfollowed.empty()) compare_domains();
    if (answer_.attack) {
      answer_.verdict = world::Verdict::violated;
    } else if (world::must_stop()) {
      answer_.proof = {.undecided = "the search for a proof was interrupted"};
    } else if (answer_.proof.holds && answer_.pays) {
      answer_.verdict = world::Verdict::holds;
    }
    answer_.seconds =
        std::chrono::duration<double>(Clock::now() - start_).count();
    return std::move(answer_);
  }

 private:
  void compare_domains() {
    try {
      proofs::require_agreement(variant_, options_.threads);
    } catch (const world::Inconclusive& error) {
      if (answer_.proof.holds) answer_.proof = {.undecided = error.what()};
    }
  }

  // Each of these returns whether it has settled the question.

  bool explore() {
    answer_.attack =
        props::find_harm(variant_.native, {.threads = options_.threads});
    return answer_.attack.has_value();
  }

  bool fuzz(std::uint64_t runs) {
    const props::Fuzzing found =
        props::fuzz(variant_.native, {.seed = options_.seed + fuzzed_++,
                                      .runs = runs,
                                      .checks = world::Checks::safety,
                                      .rare_numbers = conditions_.rare_numbers,
                                      .threads = options_.threads});
    answer_.pays |= found.paid;
    answer_.attack = found.trace;
    return answer_.attack.has_value();
  }

  bool prove(bool rich) {
    if (!conditions_.unfollowed.empty())
      answer_.proof = {.undecided = conditions_.unfollowed};
    if (world::must_stop() || !conditions_.unfollowed.empty()) return false;
    if (rich && Clock::now() >= after(options_.timeout_seconds)) return false;
    const auto runs =
        props::hostile_runs(variant_.native, 0, 100, conditions_.rare_numbers);
    proofs::SafetyProof proof = proofs::prove_safety(
        variant_.native, variant_.symbolic,
        {.vocabulary = {conditions_, rich},
         .runs =
             [&](std::uint64_t seed) { return runs(rc::Random(seed)).value(); },
         .deadline = after(options_.timeout_seconds),
         .proving = {.smt2 = options_.smt2, .threads = options_.threads}});
    // A step that could not be proved says more than that the time ran out.
    if (!rich || proof.undecided.empty()) answer_.proof = std::move(proof);
    return answer_.proof.holds;
  }

  bool unroll(int one_part_in) {
    if (!conditions_.unfollowed.empty()) return false;
    const Clock::time_point deadline = after(options_.timeout_seconds);
    const auto run =
        proofs::unroll(variant_.symbolic,
                       Clock::now() + (deadline - Clock::now()) / one_part_in);
    if (run)
      answer_.attack =
          props::shrink_failure(variant_.native, *run, world::Checks::safety);
    return answer_.attack.has_value();
  }

  [[nodiscard]] Clock::time_point after(double seconds) const {
    return start_ + std::chrono::duration_cast<Clock::duration>(
                        std::chrono::duration<double>(seconds));
  }

  Clock::time_point start_ = Clock::now();
  const variants::Variant& variant_;
  const Options& options_;
  proofs::OwnConditions conditions_;
  std::uint64_t fuzzed_ = 0;
  Answer answer_;
};

}  // namespace

Answer decide(const variants::Variant& variant, const Options& options) {
  return Inquiry(variant, options).run();
}

}  // namespace mondex::safety
