// The proof of one row of the table.
#pragma once

#include <atomic>
#include <cmath>
#include <list>

#include "proofs/firmware/counterexample.hpp"
#include "proofs/firmware/executor.hpp"
#include "proofs/firmware/pace.hpp"
#include "proofs/firmware/secrets.hpp"
#include "proofs/firmware/sorts.hpp"

namespace mondex::firmware {

/// The first obligation of a row that was not proved. The row stops there.
struct Failure {
  Concern concern{};
  std::vector<std::string> explanation;
  /// Without one, the obligation is undecided.
  std::optional<Counterexample> counterexample;
};

/// It keeps Z3's answers, so proving the row again costs little.
class RowProof {
 public:
  /// It gets what the proof is doing, about once a second.
  using Tell = std::function<void(const std::string&)>;

  RowProof(Row proved, const chip::Image& image, const Options& options,
           const Tell& tell);

  /// A row that changes more bytes of RAM will be proved again, so it may as
  /// well leave out the cases that are like those it has run.
  enum class Cases : std::uint8_t { all, few_once_changed };

  /// One thread at a time may call it. If it is asked to stop, it keeps the
  /// result of an earlier call.
  void prove(const ArbitraryBytes& arbitrary, Cases cases);
  [[nodiscard]] bool is_finished() const { return is_finished_; }
  [[nodiscard]] std::size_t queries() const { return solver_.queries(); }

  const Row row;
  // These are of the last call of `prove`.
  std::optional<Failure> failure;
  ArbitraryBytes changed;
  std::uint32_t deepest_stack = 0;
  std::size_t paths = 0;
  bool has_run_every_case = false;

 private:
  std::optional<Failure> first_failure(Cases cases);
  void prove_cases(Cases cases);
  void prove_case(const Case& given, const Ram& ram);
  const Reference& reference_for(const Case& given);
  void check_reference(const Reference& reference);
  void check_all_followed(const Run& run, const Reference& reference);
  std::optional<Path> satisfiable(const Reference& reference, const Path& path,
                                  Bit condition);
  void require(Setting& setting, const State& state,
               const std::vector<Claim>& claims);
  void check_secrets(Setting& setting, const Run& run, const Ram& ram);
  void try_path(Setting& setting, const State& state, double seconds);
  void try_example(Setting& setting, const State& state, const Path& query,
                   double seconds = INFINITY);
  [[nodiscard]] std::optional<std::string> suspect_byte(
      const Path& query) const;
  [[nodiscard]] Failure unconfirmed(const Claim& claim,
                                    const Path& query) const;

  const Options& options_;
  ArbitraryBytes arbitrary_;
  std::atomic<bool> is_finished_ = false;
  Pace pace_;
  Terms terms_;
  BitSolver solver_;
  Unknowns unknowns_;
  Program program_;
  std::list<std::pair<const Case*, Reference>> references_;
  Sorts sorts_;
};

}  // namespace mondex::firmware
