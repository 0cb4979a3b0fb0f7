#include "tools/cli/trace.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <iostream>
#include <nlohmann/json.hpp>

#include "tools/io/text_file.hpp"
#include "tools/report/replay_formats.hpp"
#include "tools/variants/variant.hpp"
#include "world/errors.hpp"

namespace mondex::cli {
namespace {

std::string new_temporary_file() {
  constexpr std::string_view kSuffix = ".scenario";
  std::string name = std::filesystem::temp_directory_path() / "mondex-XXXXXX";
  name += kSuffix;
  const int file = mkstemps(name.data(), kSuffix.size());
  if (file < 0)
    throw world::BadInput("cannot write " + name + "; give --trace");
  close(file);
  return name;
}

/// Only the runs of `explore --find` have expectations.
const char* title_of(world::Scenario run) {
  return run.last_expectations().empty() ? "A counterexample"
                                         : "A run to the state at its end";
}

}  // namespace

Trace Trace::save(const world::Scenario& run, const std::string& variant,
                  std::string file, world::Checks checks) {
  if (file.empty()) file = new_temporary_file();
  // A run that breaks the accounting is shown with all that it breaks.
  const auto shown =
      checks == world::Checks::safety ? checks : world::Checks::all;
  const std::string flag =
      (variant.empty() ? "" : " --variant " + shell_word(variant)) +
      (checks == world::Checks::safety ? " --only safety" : "");
  // A path may hold a line end, which must not end the comment.
  std::string comment =
      fmt::format("# {}. To see it: mondex replay{}", title_of(run), flag);
  std::ranges::replace_if(
      comment, [](unsigned char c) { return c < ' '; }, '?');
  io::write_text(file, comment + "\n" + write_scenario(run));
  return {run,
          shown,
          world::replay(variants::find(variant).native, run, shown),
          variants::change_of(variant),
          file,
          fmt::format("{} replay {}{}", shell_word(program_invocation_name),
                      shell_word(file), flag)};
}

void Trace::print() const {
  formats::write_explanation(std::cout, replay, change);
  formats::write_text(std::cout, replay);
  fmt::print("\nTo see it again: {}\n\n", command);
}

void Trace::add_to(Json& report) const {
  report["trace"] = formats::to_json(replay);
  report["trace"]["file"] = file;
  report["trace"]["command"] = command;
}

}  // namespace mondex::cli
