#include "proofs/safety/safety_proof.hpp"

#include <fmt/format.h>

#include "proofs/obligations/obligations.hpp"
#include "proofs/search/inference.hpp"
#include "world/parallel.hpp"

namespace mondex::proofs {
namespace {

/// The atoms that only a rich vocabulary has are a last resort.
Language language_of(const AnyProtocol& protocol,
                     const Vocabulary& vocabulary) {
  Language language;
  const AtomWords all = atom_words(protocol, vocabulary);
  const AtomWords plain =
      atom_words(protocol, {protocol, vocabulary.conditions});
  for (const Family family : kFamilies) {
    for (std::size_t atom = 0; atom < all[family].size(); ++atom) {
      language.last_resort[family][atom] =
          std::ranges::count(plain[family], all[family][atom]) == 0;
    }
  }
  return language;
}

/// What was written to happen, and never does.
std::vector<std::string> notes_on(const spec::Table& table,
                                  const Sampled& sampled,
                                  const AllQuestions& questions,
                                  Inference& inference) {
  std::map<Aim, std::string> unless_shown;
  for (const auto& each : questions) {
    for (const auto& aim : each->aims()) unless_shown[aim.first];
  }
  unless_shown.erase(kSafety);
  for (const spec::Operation& row : table.operations) {
    unless_shown[never_accepted(row)] =
        fmt::format("{} was accepted in no random run", row.word);
    if (row.op == spec::Op::lose || sampled.accepted.contains(row.op))
      unless_shown.erase(never_accepted(row));
  }
  std::vector<std::string> notes;
  for (const auto& [aim, otherwise] : unless_shown) {
    try {
      notes.push_back(inference.show(aim) ? otherwise : aim);
    } catch (const world::Inconclusive&) {
      notes.push_back("it is unknown whether " + aim);
    }
  }
  std::erase(notes, "");
  return notes;
}

/// The obligations of a case, in a state that has the obstacle's atoms.
Job job_for(const SafetyCase& failed, const Obstacle& obstacle) {
  return {failed.operation, [&](Theory& theory) {
            auto truth = obstacle.atoms.begin();
            for (const AtomTerms& point :
                 failed.state(theory, Logs::as_slots).before) {
              theory.assume(iff(point.applies, bool{*truth++}));
              for (const Bool atom : point.truths)
                theory.assume(iff(atom, bool{*truth++}));
            }
          }};
}

/// These queries have been answered before, so each gets a share of the time
/// that is left, and never too little.
Options with_timeout(const SafetyOptions& options) {
  const std::chrono::duration<double> left =
      options.deadline - std::chrono::steady_clock::now();
  Options proving = options.proving;
  proving.timeout_seconds = std::max(left.count() / 4, 20.0);
  return proving;
}

Clauses kept_by_samples(Clauses clauses, const Sampled& sampled) {
  std::erase_if(clauses, [&](const Clause& clause) {
    return std::ranges::any_of(
        sampled.atoms[clause.family].all(), [&](const AtomSet& truths) {
          return clause.is_falsified_by({clause.family, truths});
        });
  });
  return clauses;
}

/// Only a search can say why an operation or a property's condition never
/// comes up.
bool may_need_notes(const AnyProtocol& protocol, const Sampled& sampled) {
  return !protocol.properties.empty() ||
         std::ranges::any_of(protocol.table.operations,
                             [&](const spec::Operation& row) {
                               return row.op != spec::Op::lose &&
                                      !sampled.accepted.contains(row.op);
                             });
}

SafetyProof attempt(const AnyProtocol& protocol, const SafetyOptions& options,
                    const Sampled& sampled, bool need_room) {
  const unsigned threads = options.proving.threads;
  const Recoveries recoveries{sampled.recoveries, need_room,
                              sampled.pays_itself};
  const auto check = [&](const Clauses& invariant) {
    return check_argument(
        protocol,
        {options.vocabulary, atom_words(protocol, options.vocabulary),
         invariant, recoveries},
        with_timeout(options));
  };
  const Clauses guess = kept_by_samples(options.first_guess, sampled);
  if (!options.searches) {
    const bool may_do =
        guess == options.first_guess && !may_need_notes(protocol, sampled);
    return may_do ? check(guess) : SafetyProof{};
  }
  const std::vector<SafetyCase> cases =
      safety_cases(protocol, options.vocabulary, recoveries);
  const Language language = language_of(protocol, options.vocabulary);
  AllQuestions questions = questions_about(cases, options.deadline, threads);
  Inference inference(questions, sampled.atoms, language, guess, threads);
  if (const std::optional<Obstacle> obstacle = inference.show(kSafety)) {
    const SafetyCase& failed = cases[obstacle->in_case];
    SafetyProof proof{
        discharge({job_for(failed, *obstacle)}, with_timeout(options))};
    if (proof.report.verdict() != world::Verdict::holds) return proof;
    return {.undecided = "no invariant was found that makes " +
                         failed.operation + " safe"};
  }
  SafetyProof proof = check(inference.cut_down(kSafety));
  if (proof.holds)
    proof.notes = notes_on(protocol.table, sampled, questions, inference);
  return proof;
}

}  // namespace

SafetyProof check_argument(const AnyProtocol& protocol,
                           const Argument& argument, const Options& options) {
  const std::vector<SafetyCase> cases =
      safety_cases(protocol, argument.vocabulary, argument.recoveries);
  SafetyProof proof{discharge(safety_jobs(cases, argument.invariant), options)};
  proof.holds = proof.report.verdict() == world::Verdict::holds;
  if (proof.holds) proof.argument = argument;
  return proof;
}

SafetyProof prove_safety(const spec::Protocol<>& native,
                         const AnyProtocol& symbolic,
                         const SafetyOptions& options) {
  try {
    const Sampled sampled = sample(native, options.vocabulary, options.runs);
    // The issuer's repayment needs no room, so where it is one of the ways, the
    // first attempt assumes none.
    const auto by_issuer = [&](const spec::Recovery& way) {
      return native.table[way.back().op].by == spec::Performer::issuer;
    };
    return attempt(symbolic, options, sampled,
                   options.vocabulary.rich ||
                       std::ranges::none_of(sampled.recoveries, by_issuer));
  } catch (const world::Inconclusive& error) {
    return {.undecided = error.what()};
  }
}

}  // namespace mondex::proofs
