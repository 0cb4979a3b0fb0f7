#include "proofs/prover.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <atomic>
#include <chrono>
#include <fstream>
#include <future>

#include "proofs/obligations/obligations.hpp"
#include "proofs/symbolic/paths.hpp"
#include "spec/properties/invariants.hpp"
#include "world/errors.hpp"
#include "world/text/names.hpp"
#include "spec/properties/postconditions.hpp"

namespace mondex::proofs {
namespace {

using world::BadInput;
using world::Verdict;

struct Job {
  std::string operation;
  std::function<void(Theory&)> fill;
};

std::vector<Job> all_jobs(const AnyProtocol& protocol) {
  std::vector<Job> jobs{{"init", initial_state},
                        {"init", intermediate_initial_state}};
  const auto add = [&](auto op, auto fill) {
    jobs.push_back({std::string(world::word(op)),
                    [=](Theory& theory) { fill(theory, op); }});
  };
  const auto add_row = [&](const spec::Operation& row, auto fill) {
    jobs.push_back({std::string(row.word),
                    [=](Theory& theory) { fill(theory, protocol, row); }});
  };
  for (const spec::Operation& row : protocol.table.operations) {
    add_row(row, concrete_step);
    if (spec::has_postconditions(row)) add_row(row, purse_step);
  }
  // An operation of ours that a variant has removed fails `can-succeed`.
  for (const spec::Operation& row : spec::kOperations) {
    if (!protocol.table.has(row.op)) add_row(row, purse_step);
  }
  for (const auto op : spec::intermediate::kOps) add(op, intermediate_step);
  jobs.push_back({"state", any_state});
  jobs.push_back({"payment", [&](Theory& t) { whole_payment(t, protocol); }});
  jobs.push_back({"transfer", atomic_transfer});
  for (const auto op : spec::abstract::kOps) add(op, abstract_step);
  jobs.push_back({"sequence", abstract_sequence});
  jobs.push_back({"finite-sum", finite_sum});
  jobs.push_back({"equality", payment_equality});
  return jobs;
}

std::vector<Goal> selected(const Theory& theory, const std::string& only) {
  std::vector<Goal> goals = theory.goals();
  const std::string pattern = "*" + only + "*";
  std::erase_if(goals, [&](const Goal& goal) {
    return fnmatch(pattern.c_str(), goal.name.c_str(), 0) != 0;
  });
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

std::vector<Obligation> discharge(const Theory& theory,
                                  const Options& options) {
  const std::vector<Goal> goals = selected(theory, options.only);
  if (goals.empty()) return {};
  const std::vector<Term> hypotheses = theory.hypotheses();
  Solver solver(hypotheses, options.timeout_seconds);
  std::vector<Obligation> obligations;
  bool told = !theory.tell;
  for (const Goal& goal : goals) {
    const Answer answer = solver.check(goal.query());
    obligations.push_back(judge(goal, answer));
    if (!options.smt2.empty()) {
      export_query(options.smt2, goal, hypotheses, answer);
    }
    if (answer == Answer::sat && !goal.is_witness && !told) {
      Solver teller(hypotheses, options.timeout_seconds);
      const auto solution = teller.small_solution(goal.query());
      if (solution)
        obligations.back().explanation = theory.tell(*solution, goal.formula);
      told = true;
    }
  }
  return obligations;
}

std::vector<Obligation> run(const Job& job, const Options& options) {
  const Context context;
  Theory theory(job.operation, options.without);
  try {
    job.fill(theory);
  } catch (const TooManyPaths& error) {
    return {{"concrete/" + job.operation + "/paths-cover",
             Verdict::inconclusive,
             {error.what()}}};
  }
  return discharge(theory, options);
}

void validate(const Options& options) {
  const std::set<std::string> known = invariant_names();
  for (const std::string& name : options.without) {
    if (known.contains(name)) continue;
    throw BadInput(fmt::format("no invariant is called '{}'; there are: {}",
                               name, fmt::join(known, ", ")));
  }
  if (options.smt2.empty()) return;
  std::error_code error;
  std::filesystem::create_directories(options.smt2, error);
  if (error) {
    throw BadInput(fmt::format("cannot make the directory {}: {}",
                               options.smt2.string(), error.message()));
  }
}

}  // namespace

std::string Obligation::level() const { return name.substr(0, name.find('/')); }

std::string Obligation::operation() const {
  const std::size_t start = name.find('/') + 1;
  return name.substr(start, name.rfind('/') - start);
}

std::string Obligation::conjunct() const {
  return name.substr(name.rfind('/') + 1);
}

Verdict Report::verdict() const {
  Verdict verdict = Verdict::holds;
  for (const auto& each : obligations) verdict = worst(verdict, each.verdict);
  return verdict;
}

std::set<std::string> invariant_names() {
  const Context context;
  const AnyWorld world;
  std::set<std::string> names;
  const auto note = [&](const char* name, Bool) { names.insert(name); };
  spec::for_each_invariant(world, Points().all(), note, note);
  return names;
}

Report prove(const AnyProtocol& protocol, const Options& options) {
  const auto start = std::chrono::steady_clock::now();
  validate(options);
  const std::vector<Job> jobs = all_jobs(protocol);
  std::vector<std::vector<Obligation>> results(jobs.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < jobs.size(); i = next++) {
      results[i] = run(jobs[i], options);
    }
  };
  std::vector<std::future<void>> workers(std::max(options.threads, 1U));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();

  Report report;
  for (auto& result : results) {
    std::ranges::move(result, std::back_inserter(report.obligations));
  }
  if (report.obligations.empty()) {
    throw BadInput(fmt::format(
        "no obligation matches '{}'; names look like concrete/val/val-backed",
        options.only));
  }
  const std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;
  report.seconds = elapsed.count();
  return report;
}

}  // namespace mondex::proofs
