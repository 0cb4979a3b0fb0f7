// The command line of `mondex`.
#include <random>
#include <thread>

#include "tools/cli/card_flags.hpp"
#include "tools/cli/commands/check.hpp"
#include "tools/cli/commands/contract.hpp"
#include "tools/cli/commands/explore.hpp"
#include "tools/cli/commands/fuzz.hpp"
#include "tools/cli/commands/prove.hpp"
#include "tools/cli/commands/replay.hpp"
#include "tools/cli/flags.hpp"
#include "world/errors.hpp"

namespace mondex::cli {
namespace {

unsigned cores() { return std::max(std::thread::hardware_concurrency(), 1U); }

void declare(CLI::App& app, ProveCommand& command) {
  proofs::Options& options = command.options;
  options.threads = cores();
  app.add_option("--only", options.only,
                 "Only obligations whose names contain this; * is a wildcard")
      ->type_name("PATTERN");
  app.add_option("--without", options.without,
                 "Drop an invariant, to see what needs it")
      ->type_name("INVARIANT");
  path(app, "--smt2", options.smt2, "Write each query as an SMT-LIB file")
      ->type_name("DIR");
  number(app, "--timeout", options.timeout_seconds, "Seconds for each query",
         0.001, 1e6)
      ->type_name("S");
}

void declare(CLI::App& app, world::Bounds& bounds, bool& given) {
  const auto each = {
      number(app, "--purses", bounds.purses, "How many purses", 2,
             world::kMaxBoundedPurses),
      number(app, "--max-seq", bounds.max_seq,
             "Sequence numbers of each purse"),
      number(app, "--max-value", bounds.max_value, "Largest payment"),
      number(app, "--balance", bounds.balance, "What each purse starts with"),
      number(app, "--log-capacity", bounds.log_capacity, "Records in each log",
             1, kLogSlots),
      optional_number(app, "--max-balance", bounds.max_balance,
                      "Default: purses x balance"),
      app.add_flag_callback(
          "--no-issuer", [&] { bounds.issuer = false; },
          "No read, archive or authorise")};
  for (CLI::Option* option : each) {
    option->group("Scenario (with none of these, the two defaults)")
        ->each([&](const std::string&) { given = true; });
  }
}

void declare_memory(CLI::App& app, props::Budget& budget) {
  app.add_option("--memory", budget.memory_bytes,
                 "Stop at this size, a whole number like 1500M; default: most "
                 "of what is free")
      ->transform(byte_size())
      ->check(between<std::uint64_t>(1, UINT64_MAX))
      ->type_name("SIZE");
}

void declare(CLI::App& app, AnyExploreCommand& command) {
  using props::Level;
  props::ExploreOptions& options = command.options;
  choice(app, "--level", options.level, "The machine to search",
         {{"concrete", Level::concrete},
          {"intermediate", Level::intermediate},
          {"abstract", Level::abstract}});
  choice(app, "--only", options.checks, "Check nothing else",
         {{"accounting", world::Checks::accounting}});
  app.add_flag("--symmetry", options.symmetry,
               "Merge states that differ only in purse names");
  options.budget.threads = cores();
  number(app, "--threads", options.budget.threads, "How many threads", 1, 256);
  declare_memory(app, options.budget);
  path(app, "--trace", command.trace, "Where to save a failing run");
  declare(app, command.bounds, command.has_bounds);
  CLI::Option* terminal =
      app.add_flag("--terminal", command.terminal,
                   "Check the terminal that `pay` runs instead");
  declare_retries(app, command.retries)->needs(terminal);
  for (const char* other : {"--level", "--only", "--symmetry", "--trace",
                            "--purses", "--max-seq", "--max-value", "--balance",
                            "--log-capacity", "--max-balance", "--no-issuer"}) {
    terminal->excludes(other);
  }
}

void declare(CLI::App& app, ReplayCommand& command) {
  path(app, "scenario", command.file, "The scenario file")->required();
  app.add_option("--format", command.format, "How to write the run")
      ->transform(
          CLI::IsMember({"text", "itf", "mermaid", "html"}, CLI::ignore_case))
      ->excludes("--json");
}

void declare(CLI::App& app, FuzzCommand& command) {
  props::FuzzOptions& options = command.options;
  options.seed = std::random_device{}();
  number(app, "--seed", options.seed, "The same seed gives the same runs")
      ->default_str("random");
  number(app, "--runs", options.runs, "How many runs", 1, 1'000'000'000);
  number(app, "--purses", options.purses, "Purses in each run", 2,
         props::kMaxFuzzPurses)
      ->default_str("2..16");
  number(app, "--steps", options.steps, "Steps in each run", 1,
         props::kMaxFuzzSteps);
  path(app, "--trace", command.trace, "Where to save a failing run");
}

void declare(CLI::App& app, CheckCommand& command) {
  command.threads = cores();
  path(app, "--report", command.report, "Write an HTML report");
  path(app, "--trace", command.trace, "Where to save a failing run");
  number(app, "--seed", command.seed, "The fuzzer's seed");
}

void declare(CLI::App& /*app*/, VariantsCommand& /*command*/) {}

void declare_rules(CLI::App& app, std::string& rules) {
  path(app, "rules", rules, "The contract")->required();
}

void declare(CLI::App& app, ContractCheckCommand& command) {
  declare_rules(app, command.rules);
  path(app, "--model", command.model,
       "A transition system to check instead of the purse");
  declare_memory(app, command.budget);
  path(app, "--trace", command.trace, "Where to save a failing run");
  declare(app, command.bounds, command.has_bounds);
}

void declare(CLI::App& app, ContractAnalyseCommand& command) {
  declare_rules(app, command.rules);
}

void declare(CLI::App& app, ContractMonitorCommand& command) {
  using spec::contract::Enforcement;
  declare_rules(app, command.rules);
  path(app, "log", command.log, "A log of actions, or a scenario")->required();
  choice(app, "--enforcement", command.enforcement,
         "How rights pay for uses; default: history",
         {{"offline", Enforcement::offline},
          {"online", Enforcement::online},
          {"history", Enforcement::history}});
}

void declare(CLI::App& app, ContractComposeCommand& command) {
  path(app, "automata", command.file, "The contract automata")->required();
  app.add_flag("--strong", command.strong, "Every offer must be taken too");
  app.add_option("--format", command.format,
                 "How to write the orchestration; dot is for Graphviz")
      ->transform(CLI::IsMember({"text", "dot"}, CLI::ignore_case))
      ->excludes("--json");
}

/// Declares a subcommand. Its flags fill a Command, which then runs.
template <class Command>
void add(CLI::App& parent, Exit& status, const char* name, const char* help) {
  const auto command = std::make_shared<Command>();
  CLI::App& app = *parent.add_subcommand(name, help);
  app.add_flag("--json", command->json, "Print one JSON object");
  if constexpr (requires { command->variant; }) {
    path(app, "--variant", command->variant, "Change a rule: see `variants`")
        ->type_name("NAME");
  }
  app.callback([command, &status] { status = command->run(); });
  declare(app, *command);
}

CLI::App& group(CLI::App& parent, const char* name, const char* help) {
  return *parent.add_subcommand(name, help)->require_subcommand(0, 1);
}

void add_card_commands(CLI::App& app, Exit& status) {
  CLI::App& issuer = group(app, "issuer", "Run a scheme");
  add<IssuerInitCommand>(issuer, status, "init", "Make a scheme and its key");
  add<IssuerIssueCommand>(issuer, status, "issue", "Make a card file");
  add<IssuerCollectCommand>(issuer, status, "collect",
                            "Archive a card's log, then clear it");
  add<IssuerReconcileCommand>(issuer, status, "reconcile",
                              "Say what is owed to whom");
  add<PayCommand>(app, status, "pay", "Pay from one card to another");
  add<EstimateCommand>(app, status, "estimate",
                       "How payments end over lossy links");
  add<ConformCommand>(app, status, "conform",
                      "Test any card against the model");
  CLI::App& card = group(app, "card", "Simulate a card");
  add<CardShowCommand>(card, status, "show", "Print a card file's purse");
  add<CardApduCommand>(card, status, "apdu", "Send commands to a card");
  add<CardServeCommand>(card, status, "serve",
                        "Serve a card file on loopback or to PC/SC");
}

void add_contract_commands(CLI::App& app, Exit& status) {
  CLI::App& contract =
      group(app, "contract", "Check and monitor a scheme's rules");
  add<ContractCheckCommand>(
      contract, status, "check",
      "Check rules on every run of the purse, or of a model");
  add<ContractAnalyseCommand>(contract, status, "analyse",
                              "Find conflicting and superfluous clauses");
  add<ContractMonitorCommand>(contract, status, "monitor",
                              "Audit a log or a scenario");
  add<ContractComposeCommand>(contract, status, "compose",
                              "Orchestrate contract automata");
}

/// Has the user named a group of commands, or nothing, rather than a command?
bool is_incomplete(const CLI::App& app) {
  const auto chosen = app.get_subcommands();
  if (!chosen.empty()) return is_incomplete(*chosen.front());
  return !app.get_subcommands(nullptr).empty();
}

Exit run(int argc, char** argv) {
  CLI::App app("The Mondex electronic purse.", "mondex");
  app.set_version_flag("--version", "mondex " MONDEX_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Exit status: 0 holds or done, 1 violated or refused, 2 bad usage or "
      "input,\n3 inconclusive.");
  Exit status = Exit::done;
  add<CheckCommand>(app, status, "check", "Prove, explore and fuzz");
  add<ProveCommand>(app, status, "prove",
                    "Prove the purse for any number of purses");
  add<AnyExploreCommand>(app, status, "explore",
                         "Visit every state of a small world");
  add<FuzzCommand>(app, status, "fuzz", "Test on long random hostile runs");
  add<ReplayCommand>(app, status, "replay",
                     "Run a scenario file, checking each step");
  add<VariantsCommand>(app, status, "variants",
                       "List the purses with a rule changed");
  add_card_commands(app, status);
  add_contract_commands(app, status);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::done : Exit::bad_input;
  }
  if (is_incomplete(app)) {
    std::cerr << app.help();
    return Exit::bad_input;
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    // Not status 2, which says that nothing was done: a payment may have been.
    throw std::runtime_error("cannot write the output");
  }
  return status;
}

}  // namespace
}  // namespace mondex::cli

int main(int argc, char** argv) {
  using mondex::cli::Exit;
  try {
    return static_cast<int>(mondex::cli::run(argc, argv));
  } catch (const mondex::world::BadInput& error) {
    std::cerr << "mondex: " << error.what() << '\n';
    return static_cast<int>(Exit::bad_input);
  } catch (const mondex::world::Refused& error) {
    std::cerr << "mondex: refused: " << error.what() << '\n';
    return static_cast<int>(Exit::refused);
  } catch (const std::exception& error) {
    std::cerr << "mondex: could not finish: " << error.what() << '\n';
    return static_cast<int>(Exit::inconclusive);
  }
}
