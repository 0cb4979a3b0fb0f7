#include "tools/cli/commands/replay.hpp"

#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "tools/io/text_file.hpp"
#include "tools/report/page.hpp"
#include "tools/report/replay_formats.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::cli {
namespace {

std::string summary(const world::Replay& replay) {
  const std::vector<std::string> faults = replay.faults();
  if (faults.empty()) {
    return fmt::format(
        "every invariant, refinement and expectation, in this run of {}",
        counted(replay.scenes.size(), "step"));
  }
  if (faults.size() == 1) return faults[0];
  return fmt::format("{}, and {} more", faults[0], faults.size() - 1);
}

}  // namespace

Exit ReplayCommand::run() const {
  const world::Replay replay =
      world::replay(world::catalogue().rules(variant),
                    world::parse_scenario(
                        io::read_text(file, world::kMaxScenarioBytes), file));
  if (json) {
    print_json(formats::to_json(replay));
  } else if (format == "itf") {
    formats::write_itf(std::cout, replay);
  } else if (format == "html") {
    std::cout << report::page(
        "Mondex replay",
        {{"verdict", word(replay.verdict())},
         {"summary", summary(replay)},
         {"variant", variant}},
        {{std::filesystem::path(file).filename(), replay}});
  } else if (format == "mermaid") {
    formats::write_mermaid(std::cout, replay);
  } else {
    formats::write_text(std::cout, replay);
    fmt::print("\n{}: {}\n", word(replay.verdict()), summary(replay));
    return exit_status(replay.verdict());
  }
  // The output is likely going to a file, where nobody would see the cause.
  if (!json && replay.verdict() == world::Verdict::violated) {
    fmt::print(stderr, "violated: {}\n", summary(replay));
  }
  return exit_status(replay.verdict());
}

}  // namespace mondex::cli
