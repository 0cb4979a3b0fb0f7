// `mondex fuzz` tests the purse on long random runs.
#include "tools/cli/commands/fuzz.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/trace.hpp"
#include "tools/variants/variant.hpp"

namespace mondex::cli {

struct FuzzCommand final : Command {
  props::FuzzOptions options{.seed = std::random_device{}(),
                             .threads = cores()};
  std::string variant;
  std::string trace;
  double seconds = 0;

  void declare(Flags& flags) override {
    declare_variant(flags, variant);
    flags.number("--seed", options.seed, "The same seed gives the same runs")
        .default_text("random");
    flags.number("--runs", options.runs, "How many runs", 1, 1'000'000'000);
    flags
        .number("--purses", options.purses, "Purses in each run", 2,
                props::kMaxFuzzPurses)
        .default_text("2..16");
    flags.number("--steps", options.steps, "Steps in each run", 1,
                 props::kMaxFuzzSteps);
    declare_only_safety(flags, options.checks);
    declare_threads(flags, options.threads);
    declare_time_limit(flags, seconds);
    declare_trace(flags, trace);
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

using props::Fuzzing;

double share(const Fuzzing& result, std::uint64_t runs) {
  return static_cast<double>(runs) / static_cast<double>(result.runs);
}

std::uint64_t steps_per_second(const Fuzzing& result) {
  return static_cast<std::uint64_t>(static_cast<double>(result.steps) /
                                    result.seconds);
}

Fuzzing fuzz_in_view(const spec::Protocol<>& protocol,
                     props::FuzzOptions options) {
  const ProgressWatch watch;
  options.on_progress = [&](const Fuzzing& so_far) {
    watch.show(so_far.seconds,
               fmt::format("{} runs, {} steps, {:.0f} s", grouped(so_far.runs),
                           grouped(so_far.steps), so_far.seconds));
  };
  return props::fuzz(protocol, options);
}

void print_coverage(const Fuzzing& result) {
  fmt::print("Share of runs that reached each state or met each refusal:\n");
  const std::size_t rows = (result.coverage.size() + 1) / 2;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = row; i < result.coverage.size(); i += rows) {
      const auto& [name, runs] = result.coverage[i];
      fmt::print("    {:20}{:6.1f}%", name, 100 * share(result, runs));
    }
    fmt::print("\n");
  }
  fmt::print("\n");
}

}  // namespace

std::string summary(const Fuzzing& result, const props::FuzzOptions& options) {
  if (result.trace) {
    return fmt::format("in run {} of --seed {}, shrunk to {}",
                       grouped(result.runs), options.seed,
                       counted(result.trace->lines.size(), "step"));
  }
  if (result.hardly_pays) {
    return fmt::format(
        "nothing broke, but only {} of {} completed a payment, so little was "
        "tested",
        grouped(result.coverage.front().second),
        counted(result.runs, "random run"));
  }
  return fmt::format(
      "{}{}{} in {} of {} purses, --seed {}",
      result.checks == world::Checks::safety ? "safety only, " : "",
      result.cut_off.empty() ? "" : result.cut_off + " after ",
      counted(result.steps, "checked step"), counted(result.runs, "random run"),
      options.purses == 0 ? fmt::format("2 to {}", props::kMaxFuzzPurses)
                          : std::to_string(options.purses),
      options.seed);
}

Json to_json(const Fuzzing& result, const props::FuzzOptions& options) {
  Json coverage = Json::object();
  for (const auto& [name, runs] : result.coverage)
    coverage[name] = share(result, runs);
  Json accepted = Json::object();
  for (const auto& [name, runs] : result.accepted) {
    accepted[name] = share(result, runs);
  }
  return {{"verdict", word(result.verdict)},
          {"summary", summary(result, options)},
          {"seed", std::to_string(options.seed)},
          {"runs", result.runs},
          {"steps", result.steps},
          {"seconds", result.seconds},
          {"steps_per_second", steps_per_second(result)},
          {"coverage", coverage},
          {"accepted", accepted},
          {"deep_states", props::kDeepStates}};
}

Exit FuzzCommand::run() const {
  const spec::Protocol<> protocol = variants::find(variant).native;
  stop_cleanly(seconds);
  const Fuzzing result = fuzz_in_view(protocol, options);
  std::optional<Trace> saved;
  if (result.trace)
    saved = Trace::save(*result.trace, variant, trace, options.checks);
  if (json) {
    Json report = to_json(result, options);
    if (saved) saved->add_to(report);
    print_json(report);
  } else if (saved) {
    saved->print();
    fmt::print("violated: {}\n", summary(result, options));
  } else {
    print_coverage(result);
    fmt::print("{}: {} ({} steps a second)\n", word(result.verdict),
               summary(result, options), grouped(steps_per_second(result)));
  }
  return exit_status(result.verdict);
}

CommandPtr fuzz_command() { return std::make_unique<FuzzCommand>(); }

}  // namespace mondex::cli
