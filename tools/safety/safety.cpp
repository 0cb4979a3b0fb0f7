#include "tools/safety/safety.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidcheck/Random.h>

#include "proofs/search/conditions.hpp"
#include "proofs/search/unrolling.hpp"
#include "props/explore/find_harm.hpp"
#include "props/fuzz/attacker.hpp"
#include "tools/safety/invariant_file.hpp"
#include "world/lockstep/recovery.hpp"
#include "world/stop.hpp"

namespace mondex::safety {
namespace {

using Clock = std::chrono::steady_clock;
using world::Verdict;
using Attack = std::optional<world::Scenario>;

constexpr std::uint64_t kRunsAtOnce = 250;
constexpr std::uint64_t kFewRuns = 1500;
constexpr std::uint64_t kManyRuns = 20'000;

/// These are shares of the time that is left.
constexpr int kBriefly = 40;
constexpr int kAtLength = 4;

/// The claim that an obligation or a fault of this name is about. It is empty
/// for those that every claim needs.
std::string claim_of(const std::string& name) {
  std::string last = name.substr(name.rfind('/') + 1);
  if (name.starts_with(spec::kProperty))
    return std::string(spec::kProperty) + last;
  const bool is_claim = last == spec::kNoCreation || last == spec::kAsAsked ||
                        last == spec::kRecoverable;
  return is_claim ? last : "";
}

/// The cheapest ways to an answer are tried first, each on the claims that are
/// still unknown.
class Inquiry {
 public:
  Inquiry(const variants::Variant& variant, const Options& options)
      : variant_(variant),
        options_(options),
        conditions_(proofs::own_conditions(variant.symbolic, deadline())) {
    for (const std::string& name : variant.native.all_claims()) {
      if (options.only.empty() || options.only == name)
        answer_.claims.push_back({name});
    }
  }

  Answer run() && {
    answer_.is_given = !options_.invariant.empty();
    if (answer_.is_given) {
      given_.emplace(options_.invariant);
      prove_apart(false);
    } else {
      search();
    }
    conclude();
    answer_.seconds =
        std::chrono::duration<double>(Clock::now() - start_).count();
    return std::move(answer_);
  }

 private:
  void search() {
    attack([&] {
      return props::find_harm(native(), {.threads = options_.threads});
    });
    attack([&] { return fuzz(kRunsAtOnce, kBriefly); });
    if (is_proved_as_ours()) return;
    attack([&] { return fuzz(kRunsAtOnce, kBriefly); });
    prove_together(false);
    if (!has_enough()) attack([&] { return fuzz(kFewRuns, kBriefly); });
    if (!has_enough()) attack([&] { return unroll(kBriefly); });
    prove_together(false);
    if (!has_enough()) prove_together(true);
    prove_apart(false);
    if (!has_enough()) {
      attack([&] { return fuzz(kManyRuns, kAtLength); });
      attack([&] { return unroll(kAtLength); });
      prove_apart(false);
      prove_apart(true);
    }
  }

  /// After most edits to our rules, our own invariant still does.
  bool is_proved_as_ours() {
    if (variant_.native.table.changed ||
        answer_.first(Verdict::violated) != nullptr ||
        !choose({Verdict::inconclusive}))
      return false;
    const proofs::SafetyProof proof = attempt(false, false);
    if (!proof.holds) return false;
    answer_.proof = proof;
    for (Claim& each : answer_.claims) each.verdict = Verdict::holds;
    return true;
  }

  /// Where money is created, a long search for more would only delay the
  /// answer.
  [[nodiscard]] bool has_enough() const {
    if (options_.stop_at_harm)
      return answer_.first(Verdict::violated) != nullptr;
    return answer_.claims.front().verdict == Verdict::violated;
  }

  void conclude() {
    const bool all_proved =
        std::ranges::count(answer_.claims, Verdict::holds, &Claim::verdict) ==
        std::ssize(answer_.claims);
    if (all_proved && !answer_.pays)
      attack([&] { return fuzz(kManyRuns, kAtLength, true); }, Verdict::holds);
    try {
      if (world::must_stop())
        throw world::Inconclusive("the search for a proof was interrupted");
      if (conditions_.unfollowed.empty() &&
          (answer_.proof.holds || answer_.first(Verdict::violated) == nullptr))
        proofs::require_agreement(variant_, options_.threads);
    } catch (const world::Inconclusive& error) {
      answer_.proof = {};
      for (Claim& each : answer_.claims) {
        if (!each.attack)
          each = {.name = each.name, .failure = {.undecided = error.what()}};
      }
    }
    answer_.verdict = answer_.pays ? Verdict::holds : Verdict::inconclusive;
    for (const Claim& each : answer_.claims)
      answer_.verdict = worst(answer_.verdict, each.verdict);
  }

  /// Makes the engines check the claims that have one of these verdicts.
  bool choose(std::initializer_list<Verdict> verdicts) {
    chosen_.clear();
    for (const Claim& each : answer_.claims) {
      if (std::ranges::count(verdicts, each.verdict) != 0)
        chosen_.insert(each.name);
    }
    if (options_.stop_at_harm && answer_.first(Verdict::violated) != nullptr)
      return false;
    return answer_.first(Verdict::inconclusive) != nullptr &&
           !world::must_stop();
  }

  template <class D>
  [[nodiscard]] spec::Protocol<D> with_chosen(
      spec::Protocol<D> protocol) const {
    protocol.only = &chosen_;
    return protocol;
  }
  [[nodiscard]] spec::Protocol<> native() const {
    return with_chosen(variant_.native);
  }

  /// Searches again for as long as that breaks another claim. The claims that
  /// are left stay unknown, unless they are proved.
  void attack(const std::function<Attack()>& engine,
              Verdict which = Verdict::inconclusive) {
    for (bool goes_on = true; goes_on;) {
      choose({which});
      if (!can_search_recoveries_) chosen_.erase(spec::kRecoverable);
      try {
        goes_on = !chosen_.empty() && !world::must_stop() &&
                  note_violations(engine());
      } catch (const world::Inconclusive& error) {
        goes_on =
            error.what() == std::string_view(world::kTooManyRecoveryStates);
        can_search_recoveries_ &= !goes_on;
      }
    }
  }

  bool note_violations(const Attack& run) {
    if (!run) return false;
    bool any = false;
    for (const std::string& fault :
         world::replay(native(), *run, world::Checks::safety).faults()) {
      const auto claim =
          std::ranges::find(answer_.claims, claim_of(fault), &Claim::name);
      if (claim == answer_.claims.end() || claim->attack) continue;
      *claim = {claim->name, Verdict::violated, run};
      if (options_.on_attack)
        options_.on_attack(*claim, claim == answer_.claims.begin());
      any = true;
    }
    return any;
  }

  /// It stops early once its share of the time has gone.
  Attack fuzz(std::uint64_t runs, double one_part_in, bool until_paid = false) {
    const Clock::time_point until = share_of_time(one_part_in);
    for (std::uint64_t done = 0;
         done < runs && (done == 0 || Clock::now() < until);
         done += kRunsAtOnce) {
      const props::Fuzzing found =
          props::fuzz(native(), {.seed = options_.seed + fuzzed_++,
                                 .runs = kRunsAtOnce,
                                 .checks = world::Checks::safety,
                                 .rare_numbers = conditions_.rare_numbers,
                                 .threads = options_.threads});
      answer_.pays |= found.paid;
      if (found.trace || world::must_stop() || (until_paid && found.paid))
        return found.trace;
    }
    return std::nullopt;
  }

  Attack unroll(int one_part_in) {
    if (!conditions_.unfollowed.empty()) return std::nullopt;
    return proofs::unroll(
        with_chosen(variant_.symbolic), share_of_time(one_part_in),
        [&](const world::Scenario& run) {
          return props::shrink_failure(native(), run, world::Checks::safety);
        });
  }

  /// Tries to prove all the claims that are not violated.
  void prove_together(bool rich) {
    if (choose({Verdict::holds, Verdict::inconclusive})) prove_chosen(rich);
  }

  /// Proves as many claims as it can. A claim that fails is left out of the
  /// next attempt, so that no proof assumes a property that is not proved.
  void prove_apart(bool rich) {
    if (!choose({Verdict::holds, Verdict::inconclusive})) return;
    const auto is_news = [&](const Claim& each) {
      return each.verdict == Verdict::inconclusive &&
             chosen_.contains(each.name);
    };
    while (std::ranges::any_of(answer_.claims, is_news)) prove_chosen(rich);
  }

  /// It takes the claims that fail out of those that are chosen.
  void prove_chosen(bool rich) {
    const auto [found, is_new] = attempts_.try_emplace({rich, chosen_});
    if (is_new) found->second = attempt(rich);
    const proofs::SafetyProof& proof = found->second;
    if (proof.holds) answer_.proof = proof;
    for (Claim& each : answer_.claims) {
      if (!chosen_.contains(each.name)) continue;
      if (proof.holds) {
        each = {each.name, Verdict::holds};
      } else if (fails_in(proof, each.name)) {
        chosen_.erase(each.name);
        // A step that could not be proved says more than that the time ran out.
        if (each.verdict != Verdict::holds &&
            (proof.undecided.empty() ||
             each.failure.report.obligations.empty()))
          each.failure = proof;
      }
    }
  }

  static bool fails_in(const proofs::SafetyProof& proof,
                       const std::string& claim) {
    std::set<std::string> failed;
    for (const proofs::Obligation& each : proof.report.obligations) {
      if (each.verdict != Verdict::holds) failed.insert(claim_of(each.name));
    }
    return failed.empty() || failed.contains("") || failed.contains(claim);
  }

  proofs::SafetyProof attempt(bool rich, bool searches = true) {
    if (!conditions_.unfollowed.empty())
      return {.undecided = conditions_.unfollowed};
    if (Clock::now() >= deadline())
      return {.undecided = "the time ran out; try a longer --timeout"};
    const proofs::Options proving{.smt2 = options_.smt2,
                                  .threads = options_.threads};
    const spec::Protocol<proofs::Symbolic> symbolic =
        with_chosen(variant_.symbolic);
    if (given_) {
      return check_argument(
          symbolic, read_argument(*given_, symbolic, conditions_), proving);
    }
    const proofs::Vocabulary vocabulary(variant_.symbolic, conditions_, rich);
    return proofs::prove_safety(
        native(), symbolic,
        {.vocabulary = vocabulary,
         .runs = random_runs(native(), conditions_.rare_numbers),
         .deadline = share_of_time(rich ? 1.5 : 2),
         .proving = proving,
         .first_guess = clauses_like_ours(symbolic, vocabulary),
         .searches = searches});
  }

  [[nodiscard]] Clock::time_point share_of_time(double one_part_in) const {
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(
                              (deadline() - Clock::now()) / one_part_in);
  }

  [[nodiscard]] Clock::time_point deadline() const {
    return start_ +
           std::chrono::duration_cast<Clock::duration>(
               std::chrono::duration<double>(options_.timeout_seconds));
  }

  Clock::time_point start_ = Clock::now();
  const variants::Variant& variant_;
  const Options& options_;
  proofs::OwnConditions conditions_;
  std::optional<InvariantFile> given_;
  spec::Claims chosen_;
  /// No attempt is made twice with the same vocabulary and the same claims.
  std::map<std::pair<bool, spec::Claims>, proofs::SafetyProof> attempts_;
  std::uint64_t fuzzed_ = 0;
  bool can_search_recoveries_ = true;
  Answer answer_;
};

}  // namespace

const Claim* Answer::first(Verdict wanted) const {
  const auto found = std::ranges::find(claims, wanted, &Claim::verdict);
  return found == claims.end() ? nullptr : &*found;
}

proofs::RandomRuns random_runs(const spec::Protocol<>& protocol,
                               const std::vector<world::RareNumbers>& rare) {
  return [runs = props::hostile_runs(protocol, 0, 100, rare)](
             std::uint64_t seed) { return runs(rc::Random(seed)).value(); };
}

variants::Variant with_thief(variants::Variant variant) {
  variant.native.table.with_thief = true;
  variant.symbolic.table.with_thief = true;
  return variant;
}

Answer decide(const variants::Variant& variant, const Options& options) {
  const std::vector<std::string> claims = variant.native.all_claims();
  if (!options.only.empty() && std::ranges::count(claims, options.only) == 0) {
    throw world::BadInput(fmt::format("no claim is called '{}'; there are: {}",
                                      options.only, fmt::join(claims, ", ")));
  }
  return Inquiry(variant, options).run();
}

}  // namespace mondex::safety
