// `mondex estimate` samples how payments end over links that lose frames.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "props/terminal/estimate.hpp"
#include "tools/cli/commands/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/progress.hpp"

namespace mondex::cli {

struct EstimateCommand final : Command {
  props::EstimateOptions options;
  unsigned retries = options.retries;

  void declare(Flags& flags) override {
    flags
        .number("--loss", options.loss, "The chance of losing each frame", 0, 1)
        .placeholder("P")
        .required();
    declare_retries(flags, retries);
    flags.number("--runs", options.runs, "Payments to sample", 1, 10'000'000);
    flags.number("--seed", options.seed, "The same seed gives the same sample");
  }

  [[nodiscard]] Exit run() const override;
};

Exit EstimateCommand::run() const {
  props::EstimateOptions asked = options;
  asked.retries = static_cast<std::uint8_t>(retries);
  stop_cleanly();
  const auto chances = props::estimate(asked);
  std::uint64_t runs = 0;
  for (const props::Chance& each : chances) runs += each.count;
  const bool cut_off = runs < options.runs;
  Json report{{"loss", options.loss},
              {"retries", retries},
              {"runs", runs},
              {"seed", std::to_string(options.seed)},
              {"confidence", 0.95}};
  for (const auto& [outcome, count, chance, low, high] : chances) {
    report[outcome] = {
        {"count", count}, {"estimate", chance}, {"low", low}, {"high", high}};
    std::string words = outcome;
    std::ranges::replace(words, '_', ' ');
    if (!json)
      fmt::print("{:22}{:.4f}   from {:.4f} to {:.4f}\n", words, chance, low,
                 high);
  }
  if (cut_off) report["cut_off"] = "interrupted";
  if (json) {
    print_json(report);
  } else {
    fmt::print(
        "\n95% intervals, from {} with --loss {} --retries {} --seed {}\n",
        counted(runs, "payment"), options.loss, retries, options.seed);
    if (cut_off) {
      fmt::print("inconclusive: interrupted after {} of {}\n", grouped(runs),
                 counted(options.runs, "payment"));
    }
  }
  return cut_off ? Exit::inconclusive : Exit::done;
}

CommandPtr estimate_command() { return std::make_unique<EstimateCommand>(); }

}  // namespace mondex::cli
