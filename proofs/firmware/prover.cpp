#include "proofs/firmware/prover.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <mutex>

#include "proofs/firmware/chip/other_writers.hpp"
#include "proofs/firmware/row_proof.hpp"
#include "proofs/jobs.hpp"
#include "world/errors.hpp"
#include "world/parallel.hpp"
#include "world/stop.hpp"

namespace mondex::firmware {
namespace {

using world::Verdict;
using Proofs = std::vector<RowProof*>;

constexpr int kMaxRounds = 30;

std::string name_of(const Row& row, Concern concern) {
  return fmt::format("firmware/{}/{}", row.name,
                     kConcerns.at(static_cast<std::size_t>(concern)));
}

bool has_failed(const RowProof* proof) { return proof->failure.has_value(); }

bool is_refuted(const RowProof* proof) {
  return proof->failure && proof->failure->counterexample;
}

/// The last rows take the longest, so they begin first.
void prove_each(const Proofs& proofs, const ArbitraryBytes& arbitrary,
                const Options& options,
                RowProof::Cases cases = RowProof::Cases::all) {
  world::in_parallel(proofs.size(), options.threads, [&](std::size_t i) {
    proofs[proofs.size() - 1 - i]->prove(arbitrary, cases);
  });
}

/// Makes the bytes that the rows changed arbitrary, and says if there were any.
/// More calls end as `init` leaves RAM once more of that is arbitrary, so those
/// bytes go first.
bool widen(ArbitraryBytes& arbitrary, const Proofs& proofs) {
  for (const auto part :
       {&ArbitraryBytes::initialised, &ArbitraryBytes::powered_up,
        &ArbitraryBytes::given_out}) {
    ChangedBytes& bytes = arbitrary.*part;
    const std::size_t before = bytes.size();
    for (const RowProof* each : proofs)
      bytes.insert((each->changed.*part).begin(), (each->changed.*part).end());
    if (bytes.size() > before) return true;
  }
  return false;
}

/// Returns true once no call changes a byte that is not arbitrary.
bool settle(const Proofs& proofs, ArbitraryBytes& arbitrary,
            const Options& options) {
  for (int round = 0; round < kMaxRounds; ++round) {
    prove_each(proofs, arbitrary, options, RowProof::Cases::few_once_changed);
    const bool goes_on =
        !world::must_stop() && std::ranges::none_of(proofs, has_failed);
    if (goes_on && widen(arbitrary, proofs)) continue;
    prove_each(proofs, arbitrary, options);
    if (!goes_on || std::ranges::any_of(proofs, has_failed)) return false;
    if (!widen(arbitrary, proofs)) return true;
  }
  proofs.front()->failure = {
      Concern::hidden_state,
      {"after 30 rounds, calls still change more bytes of RAM"}};
  return false;
}

/// With arbitrary bytes in RAM, a failure may need several calls to show. From
/// a fresh start, the same row may have one that a single call shows.
void look_from_fresh_start(const Proofs& proofs, const Options& options) {
  Proofs undecided;
  std::vector<std::optional<Failure>> failures;
  for (RowProof* each : proofs) {
    if (!each->failure || each->failure->concern != Concern::hidden_state)
      continue;
    undecided.push_back(each);
    failures.push_back(each->failure);
  }
  prove_each(undecided, {}, options);
  for (std::size_t i = 0; i < undecided.size(); ++i) {
    if (!is_refuted(undecided[i])) undecided[i]->failure = failures[i];
  }
}

/// The obligation that failed is reported, whatever the pattern.
void add_obligations(const RowProof& proof, bool settled,
                     const Options& options, Report& report) {
  // A later round could still find a fault in these.
  const auto is_open = [&](Concern concern) {
    return !settled &&
           (concern == Concern::hidden_state ||
            (concern == Concern::authenticity && !options.allowed.empty()));
  };
  const std::optional<Failure>& failure = proof.failure;
  for (const Concern concern : proof.row.concerns) {
    proofs::Obligation obligation{name_of(proof.row, concern)};
    if (failure && failure->concern == concern) {
      obligation.explanation = failure->explanation;
      if (failure->counterexample) {
        obligation.verdict = Verdict::violated;
        report.counterexamples[obligation.name] = *failure->counterexample;
      }
    } else if (!proofs::matches(obligation.name, options.only)) {
      continue;
    } else if (!failure && proof.has_run_every_case && !is_open(concern)) {
      obligation.verdict = Verdict::holds;
    }
    report.obligations.push_back(obligation);
  }
}

}  // namespace

Report prove(const chip::Image& image, const Options& options) {
  const Effort whole;
  std::list<RowProof> rows;
  std::mutex telling;
  const auto tell = [&](const std::string& doing) {
    const std::scoped_lock lock(telling);
    const auto done = std::ranges::count_if(rows, &RowProof::is_finished);
    if (!options.on_progress) return;
    options.on_progress(whole.seconds(),
                        fmt::format("{:.0f} s, {} of {} rows finished; {}",
                                    whole.seconds(), done, rows.size(), doing));
  };
  Proofs first;
  Proofs all;
  bool matched = false;
  for (const Row& row : every_row(options.clear_records, options.allowed)) {
    const bool wanted = std::ranges::any_of(row.concerns, [&](Concern each) {
      return proofs::matches(name_of(row, each), options.only);
    });
    matched |= wanted;
    if (!wanted && !row.goes_first) continue;
    all.push_back(&rows.emplace_back(row, image, options, tell));
    if (row.goes_first) first.push_back(all.back());
  }
  if (!matched) {
    throw world::BadInput(
        fmt::format("no obligation matches '{}'", options.only));
  }
  if (!options.smt2.empty()) proofs::make_directory(options.smt2);

  ArbitraryBytes arbitrary{.at_reset = chip::written_by_others(image)};
  // This only spares the slow rows some rounds. The next line gives the result.
  settle(first, arbitrary, options);
  const bool settled = settle(all, arbitrary, options);
  look_from_fresh_start(all, options);

  Report report;
  for (const RowProof& each : rows) {
    add_obligations(each, settled, options, report);
    report.deepest_stack = std::max(report.deepest_stack, each.deepest_stack);
    report.paths += each.paths;
    report.queries += each.queries();
  }
  report.note_any_stop();
  report.seconds = whole.seconds();
  report.architecture = image.processor().name;
  return report;
}

}  // namespace mondex::firmware
