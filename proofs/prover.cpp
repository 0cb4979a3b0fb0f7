#include "proofs/prover.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "proofs/jobs.hpp"
#include "proofs/obligations/obligations.hpp"
#include "proofs/symbolic/paths.hpp"
#include "spec/properties/invariants.hpp"
#include "spec/properties/postconditions.hpp"
#include "world/errors.hpp"
#include "world/stop.hpp"
#include "world/text/names.hpp"

namespace mondex::proofs {
namespace {

using world::BadInput;
using world::Verdict;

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

void validate(const Options& options) {
  const std::set<std::string> known = invariant_names();
  for (const std::string& name : options.without) {
    if (known.contains(name)) continue;
    throw BadInput(fmt::format("no invariant is called '{}'; there are: {}",
                               name, fmt::join(known, ", ")));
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

void Report::note_any_stop() {
  if (world::must_stop()) cut_off = world::stop_reason;
}

Verdict Report::verdict() const {
  Verdict verdict = cut_off.empty() ? Verdict::holds : Verdict::inconclusive;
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

Report prove_on_symbols(const AnyProtocol& protocol, const Options& options) {
  validate(options);
  Report report = discharge(all_jobs(protocol), options);
  if (report.obligations.empty()) {
    throw BadInput(fmt::format(
        "no obligation matches '{}'; names look like concrete/val/val-backed",
        options.only));
  }
  return report;
}

Report prove(const Variant& variant, const Options& options) {
  Report report = prove_on_symbols(variant.symbolic, options);
  report.leaves_properties = !variant.native.properties.empty();
  if (report.verdict() != Verdict::holds) return report;
  try {
    require_agreement(variant, options.threads);
  } catch (const world::Inconclusive& error) {
    report.cut_off = error.what();
  }
  return report;
}

}  // namespace mondex::proofs
