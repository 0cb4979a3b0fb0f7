#include "proofs/safety/safety_proof.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "proofs/obligations/obligations.hpp"
#include "proofs/search/cut_down.hpp"
#include "proofs/search/inference.hpp"
#include "world/parallel.hpp"

namespace mondex::proofs {
namespace {

using AtomWords = ByFamily<std::vector<std::string>>;

std::string written_out(const auto& word) {
  if constexpr (std::invocable<decltype(word)>) {
    return word();
  } else {
    return std::string(word);
  }
}

AtomWords atom_words(const AnyProtocol& protocol,
                     const Vocabulary& vocabulary) {
  const Context context;
  const AnyWorld world;
  AtomWords all;
  const auto visit = [&](Family family, Bool /*applies*/, auto&& ask) {
    ask([&](Bool /*truth*/, const auto&... words) {
      all[family].push_back((written_out(words) + ...));
    });
  };
  spec::Points<Symbolic> at = Points().all();
  at.pairs.emplace_back();
  Atoms(protocol, vocabulary, world).for_each_point(at, visit);
  return all;
}

std::string sentence(const Clause& clause, const AtomWords& words) {
  const auto listed = [&](AtomSet atoms, const char* separator) {
    std::vector<std::string> list;
    for (; atoms != 0; atoms &= atoms - 1) {
      list.push_back(words[clause.family].at(
          static_cast<std::size_t>(std::countr_zero(atoms))));
    }
    return fmt::to_string(fmt::join(list, separator));
  };
  const std::string premises = listed(clause.premises, " and ");
  std::string conclusions = listed(clause.conclusions, " or ");
  if (premises.empty()) return conclusions;
  if (conclusions.empty()) return "never: " + premises;
  return "if " + premises + ", then " + conclusions;
}

std::vector<InvariantPart> in_words(const Clauses& invariant,
                                    const AtomWords& words) {
  constexpr ByFamily<const char*> kAbout{
      {"every payment", "every authentic purse", "every name and payment",
       "every clear", "every two payments"}};
  std::vector<InvariantPart> parts;
  for (const Clause& clause : invariant) {
    const char* about = kAbout[clause.family];
    if (parts.empty() || parts.back().about != about) parts.push_back({about});
    parts.back().clauses.push_back(sentence(clause, words));
  }
  return parts;
}

std::vector<std::string> ruled_out(AllQuestions& questions,
                                   const Clauses& invariant, unsigned threads) {
  std::vector<std::vector<std::string>> by_case(questions.size());
  world::in_parallel(questions.size(), threads, [&](std::size_t i) {
    by_case[i] = questions[i]->never(invariant);
  });
  std::vector<std::string> all;
  for (const auto& each : by_case)
    all.insert(all.end(), each.begin(), each.end());
  return all;
}

}  // namespace

SafetyProof prove_safety(const spec::Protocol<>& native,
                         const AnyProtocol& symbolic,
                         const SafetyOptions& options) {
  const Vocabulary& vocabulary = options.vocabulary;
  const unsigned threads = options.proving.threads;
  try {
    Sampled sampled = sample(native, vocabulary, options.runs);
    // The issuer's repayment needs no room, so where it is one of the ways, the
    // first attempt assumes none.
    const auto by_issuer = [](const spec::Recovery& way) {
      return way.back().op == spec::Op::archive;
    };
    const Recoveries recoveries{
        sampled.recoveries,
        vocabulary.rich || std::ranges::none_of(sampled.recoveries, by_issuer)};
    const std::vector<SafetyCase> cases =
        safety_cases(symbolic, vocabulary, recoveries);
    AllQuestions questions = questions_about(cases, options.deadline, threads);
    const Clauses strongest = strongest_invariant(
        questions, std::move(sampled.atoms), vocabulary.rich ? 4 : 3, threads);
    const std::vector<std::string> notes =
        ruled_out(questions, strongest, threads);
    // New solvers have learned nothing that depends on how the threads ran.
    questions = questions_about(cases, options.deadline, threads);
    const auto [enough, unsafe_case] = cut_down(questions, strongest, threads);
    // These queries have been answered before, so each gets a share of the
    // time that is left, and never too little.
    const std::chrono::duration<double> left =
        options.deadline - std::chrono::steady_clock::now();
    Options proving = options.proving;
    proving.timeout_seconds = std::max(left.count() / 4, 5.0);
    if (unsafe_case) {
      return {
          discharge({safety_jobs(cases, strongest).at(*unsafe_case)}, proving)};
    }
    SafetyProof proof{discharge(safety_jobs(cases, enough), proving)};
    proof.holds = proof.report.verdict() == world::Verdict::holds;
    proof.recoveries = recoveries;
    proof.notes = notes;
    if (proof.holds)
      proof.invariant = in_words(enough, atom_words(symbolic, vocabulary));
    return proof;
  } catch (const world::Inconclusive& error) {
    return {.undecided = error.what()};
  }
}

}  // namespace mondex::proofs
