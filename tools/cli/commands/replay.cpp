// `mondex replay` runs a scenario file and checks each step.
#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/safety_report.hpp"
#include "tools/cli/variant_words.hpp"
#include "tools/io/text_file.hpp"
#include "tools/report/page.hpp"
#include "tools/report/replay_formats.hpp"
#include "tools/variants/variant.hpp"

namespace mondex::cli {

struct ReplayCommand final : Command {
  std::string file;
  std::string format = "text";
  std::string variant;
  world::Checks checks = world::Checks::all;

  void declare(Flags& flags) override {
    declare_variant(flags, variant);
    declare_only_safety(flags, checks);
    flags.input("scenario", file, "The scenario file").required();
    flags
        .word("--format", format, "How to write the run",
              {"text", "itf", "mermaid", "html"})
        .excludes("--json");
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

std::string summary(const world::Replay& replay, world::Checks checks) {
  const std::vector<std::string> faults = replay.faults();
  if (faults.empty()) {
    return fmt::format("{} expectation, in this run of {}",
                       checks == world::Checks::all
                           ? "every invariant, refinement and"
                           : "safety and every",
                       counted(replay.scenes.size(), "step"));
  }
  if (faults.size() == 1) return faults[0];
  return fmt::format("{}, and {} more", faults[0], faults.size() - 1);
}

void write_page(const report::Run& run, world::Checks checks,
                const std::string& variant) {
  const world::Replay& replay = run.replay;
  const Json answer{{"verdict", word(replay.verdict())},
                    {"summary", summary(replay, checks)}};
  Json findings = answer;
  findings.update(about_variant(variant));
  findings["replay"] = answer;
  if (!replay.explanation().empty()) findings["summary"] = harm_in(replay);
  std::cout << report::page("Mondex replay", findings, {run});
}

}  // namespace

Exit ReplayCommand::run() const {
  const std::string name = io::input_name(file);
  const spec::Protocol<> protocol = variants::find(variant).native;
  const std::string text = io::read_text(file, world::kMaxScenarioBytes);
  const world::Scenario scenario =
      world::parse_scenario(text, name, protocol.table);
  const world::Checks made =
      checks_for(protocol.table, checks, !scenario.stolen.empty());
  if (format == "html") {
    write_page(
        {std::filesystem::path(name).filename(), protocol, scenario, checks},
        made, variant);
  }
  const world::Replay replay = world::replay(protocol, scenario, checks);
  const std::string conclusion = summary(replay, made);
  if (json) {
    print_json(formats::to_json(replay));
  } else if (format == "itf") {
    formats::write_itf(std::cout, replay);
  } else if (format == "mermaid") {
    formats::write_mermaid(std::cout, replay);
  } else if (format == "text") {
    formats::write_explanation(std::cout, replay, variants::change_of(variant));
    formats::write_text(std::cout, replay);
    fmt::print("\n{}: {}\n", word(replay.verdict()), conclusion);
    return exit_status(replay.verdict());
  }
  // These formats usually go to a file, so the cause is told on stderr too.
  if (!json && replay.verdict() == world::Verdict::violated) {
    fmt::print(stderr, "violated: {}\n", conclusion);
  }
  return exit_status(replay.verdict());
}

CommandPtr replay_command() { return std::make_unique<ReplayCommand>(); }

}  // namespace mondex::cli
