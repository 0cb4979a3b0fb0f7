#include "proofs/jobs.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <chrono>
#include <fstream>

#include "proofs/symbolic/paths.hpp"
#include "world/errors.hpp"
#include "world/parallel.hpp"
#include "world/stop.hpp"

namespace mondex::proofs {
namespace {

using world::BadInput;
using world::Verdict;

std::vector<Goal> selected(const Theory& theory, const std::string& only) {
  std::vector<Goal> goals = theory.goals();
  std::erase_if(goals,
                [&](const Goal& goal) { return !matches(goal.name, only); });
  return goals;
}

void export_query(const std::filesystem::path& directory, const Goal& goal,
                  std::span<const Term> hypotheses, Answer answer) {
  std::string stem = goal.name;
  std::ranges::replace(stem, '/', '.');
  const auto path = directory / (stem + ".smt2");
  std::ofstream file(path);
  file << smt_lib(goal.name, hypotheses, goal.query(), answer) << std::flush;
  if (!file) throw BadInput("cannot write " + path.string());
}

Obligation judge(const Goal& goal, Answer answer) {
  if (answer == Answer::unknown) {
    return {goal.name, Verdict::inconclusive, {"Z3 timed out or gave up."}};
  }
  if ((answer == Answer::sat) == goal.is_witness) {
    return {goal.name, Verdict::holds};
  }
  if (!goal.is_witness) return {goal.name, Verdict::violated};
  return {goal.name, Verdict::violated, {"No state allows this."}};
}

/// A witness needs a value for every term that Z3 has seen, so it is cheaper
/// before the claims have added theirs.
std::vector<std::size_t> witnesses_first(const std::vector<Goal>& goals) {
  std::vector<std::size_t> order;
  for (const bool witness : {true, false}) {
    for (std::size_t i = 0; i < goals.size(); ++i) {
      if (goals[i].is_witness == witness) order.push_back(i);
    }
  }
  return order;
}

std::vector<Obligation> decide(const Theory& theory, const Options& options) {
  const std::vector<Goal> goals = selected(theory, options.only);
  if (goals.empty()) return {};
  const std::vector<Term> hypotheses = theory.hypotheses();
  Solver solver(hypotheses, options.timeout_seconds);
  std::vector<Obligation> obligations(goals.size());
  bool told = !theory.tell;
  for (const std::size_t i : witnesses_first(goals)) {
    const Goal& goal = goals[i];
    if (world::must_stop()) {
      obligations[i] = {goal.name};
      continue;
    }
    const Answer answer = solver.check(goal.query());
    obligations[i] = judge(goal, answer);
    if (!options.smt2.empty()) {
      export_query(options.smt2, goal, hypotheses, answer);
    }
    if (answer == Answer::sat && !goal.is_witness && !told) {
      Solver teller(hypotheses, options.timeout_seconds);
      const auto solution = teller.small_solution(goal.query());
      if (solution)
        obligations[i].explanation = theory.tell(*solution, goal.formula);
      told = !options.explain_all;
    }
  }
  return obligations;
}

std::vector<Obligation> run(const Job& job, const Options& options) {
  const Context context;
  Theory theory(job.operation, options.without);
  try {
    job.fill(theory);
  } catch (const world::Inconclusive& error) {
    return {{"concrete/" + job.operation + "/paths-cover",
             Verdict::inconclusive,
             {error.what()}}};
  }
  return decide(theory, options);
}

}  // namespace

bool matches(const std::string& name, const std::string& only) {
  return fnmatch(("*" + only + "*").c_str(), name.c_str(), 0) == 0;
}

void make_directory(const std::filesystem::path& directory) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error) {
    throw BadInput(fmt::format("cannot make the directory {}: {}",
                               directory.string(), error.message()));
  }
}

Report discharge(const std::vector<Job>& jobs, const Options& options) {
  const auto start = std::chrono::steady_clock::now();
  if (!options.smt2.empty()) make_directory(options.smt2);
  std::vector<std::vector<Obligation>> results(jobs.size());
  world::in_parallel(jobs.size(), options.threads, [&](std::size_t i) {
    results[i] = run(jobs[i], options);
  });

  Report report;
  for (auto& result : results) {
    std::ranges::move(result, std::back_inserter(report.obligations));
  }
  const std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;
  report.note_any_stop();
  report.seconds = elapsed.count();
  return report;
}

}  // namespace mondex::proofs
