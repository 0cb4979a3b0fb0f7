// The command line of `mondex`. Only this file includes CLI11.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <thread>

#include "tools/cli/prove.hpp"

namespace mondex::cli {
namespace {

/// CLI::Range lets "nan" through.
CLI::Validator real_in(double min, double max) {
  const auto check = [=](const std::string& text) {
    double value = 0;
    const char* end = text.data() + text.size();
    const bool whole = std::from_chars(text.data(), end, value).ptr == end;
    if (whole && value >= min && value <= max) return std::string();
    return fmt::format("'{}' is not a number from {} to {}", text, min, max);
  };
  return {check, ""};
}

CLI::Validator not_empty() {
  return {
      [](const std::string& text) { return text.empty() ? "is empty" : ""; },
      ""};
}

/// Declares a subcommand whose flags fill `command`, which then runs.
CLI::App& add(CLI::App& parent, Exit& status, auto& command, const char* name,
              const char* description) {
  CLI::App& app = *parent.add_subcommand(name, description);
  app.add_flag("--json", command.json, "Print one JSON object");
  app.callback([&] { status = command.run(); });
  return app;
}

void declare(CLI::App& app, ProveCommand& command) {
  proofs::Options& options = command.options;
  options.threads = std::thread::hardware_concurrency();
  app.add_option("--only", options.only,
                 "Only obligations whose names contain this; * is a wildcard")
      ->type_name("PATTERN");
  app.add_option("--without", options.without,
                 "Drop an invariant, to see what needs it")
      ->type_name("INVARIANT");
  app.add_option("--smt2", options.smt2, "Write each query as an SMT-LIB file")
      ->type_name("DIR")
      ->check(not_empty());
  app.add_option("--timeout", options.timeout_seconds, "Seconds for each query")
      ->type_name("S")
      ->check(real_in(0.001, 1e6))
      ->capture_default_str();
}

int run(int argc, char** argv) {
  CLI::App app("The Mondex electronic purse.", "mondex");
  app.set_version_flag("--version", "mondex " MONDEX_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Exit status: 0 holds or done, 1 violated or refused, 2 bad usage or "
      "input,\n3 inconclusive.");
  Exit status = Exit::done;
  ProveCommand prove;
  declare(add(app, status, prove, "prove",
              "Prove the purse for any number of purses"),
          prove);
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw CLI::CallForHelp();
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) != 0) status = Exit::bad_input;
  }
  return static_cast<int>(status);
}

}  // namespace
}  // namespace mondex::cli

int main(int argc, char** argv) {
  using mondex::cli::Exit;
  try {
    return mondex::cli::run(argc, argv);
  } catch (const mondex::world::BadInput& error) {
    std::cerr << "mondex: " << error.what() << '\n';
    return static_cast<int>(Exit::bad_input);
  } catch (const std::exception& error) {
    std::cerr << "mondex: could not finish: " << error.what() << '\n';
    return static_cast<int>(Exit::inconclusive);
  }
}
