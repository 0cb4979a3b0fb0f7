#include "tools/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <csignal>
#include <list>

#include "tools/cli/manual.hpp"
#include "tools/io/text_file.hpp"
#include "tools/variants/watch.hpp"
#include "tools/version.hpp"

namespace mondex::cli {
namespace {

constexpr const char* kFooter =
    "A text file named - is standard input or output.\n"
    "Exit status: 0 holds or done, 1 violated or refused, 2 bad usage or "
    "input,\n3 inconclusive.";

struct Subcommand {
  CLI::App* app;
  CommandPtr command;
  Streams streams;
};

// CLI11 gives up at the first mistake, perhaps before it has seen the flag.
bool mentions_json(std::span<char*> arguments) {
  for (const std::string_view argument : arguments) {
    if (argument == "--") break;
    if (argument == "--json" || argument.starts_with("--json=")) return true;
  }
  return false;
}

bool all_is_written() {
  return std::fflush(stdout) == 0 && std::ferror(stdout) == 0 &&
         std::ferror(io::real_standard_output()) == 0;
}

class CommandLine {
 public:
  explicit CommandLine(std::span<const MenuEntry> menu) {
    app_.set_version_flag(
        "--version", fmt::format("mondex {} (commit {})", version(), commit()));
    app_.add_flag("--man-page", wants_man_page_, "Print the man page");
    app_.add_flag("--bash-completion", wants_completion_,
                  "Print the script that completes these commands in bash");
    app_.require_subcommand(0, 1);
    app_.footer(kFooter);
    for (const MenuEntry& entry : menu) add(entry);
  }

  Exit run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return answer(error, mentions_json({argv, argv + argc}));
    }
    if (wants_man_page_ || wants_completion_) {
      std::cout << (wants_man_page_ ? man_page(app_) : bash_completion(app_));
      return all_is_written() ? Exit::done : Exit::inconclusive;
    }
    for (const Subcommand& each : subcommands_) {
      if (each.app->parsed()) return run(each);
    }
    // The user has named a group of commands, or nothing at all.
    std::cerr << app_.help();
    return Exit::bad_input;
  }

 private:
  void add(const MenuEntry& entry) {
    const std::vector<std::string> words = CLI::detail::split(entry.name, ' ');
    CLI::App* parent = words.size() > 1 ? app_.get_subcommand(words[0]) : &app_;
    CLI::App* app = parent->add_subcommand(words.back(), entry.help);
    if (entry.make == nullptr) {
      app->require_subcommand(0, 1);
      return;
    }
    subcommands_.push_back({app, entry.make()});
    Subcommand& added = subcommands_.back();
    Flags flags(*app, added.streams);
    flags.toggle("--json", added.command->json, "Print one JSON object");
    added.command->declare(flags);
  }

  // CLI11 throws for --help and --version as well as for mistakes.
  Exit answer(const CLI::ParseError& error, bool json) const {
    std::ostringstream text;
    if (app_.exit(error, text, std::cerr) != 0) {
      if (json) print_failure_json(Failure::usage, error.what());
      return Exit::bad_input;
    }
    if (!json) {
      std::cout << text.str();
    } else if (error.get_name() == "CallForVersion") {
      print_json_version();
    } else {
      print_json_text("help", text.str());
    }
    return Exit::done;
  }

  static Exit run(const Subcommand& chosen) {
    const bool json = chosen.command->json;
    variants::report_faults_with([json](const std::string& message) {
      fail(Failure::unfinished, message, json);
    });
    const bool moves_money = chosen.command->moves_money();
    if (moves_money) std::signal(SIGPIPE, SIG_IGN);
    // A write beyond the limit on a file's size then fails as any other does.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
      chosen.streams.prepare(json);
      const Exit status = chosen.command->run();
      if (all_is_written()) return status;
      if (!moves_money)
        return fail(Failure::unfinished, "cannot write the output", json);
      std::fputs("mondex: cannot write the output; the exit status stands\n",
                 stderr);
      return status;
    } catch (const world::BadInput& error) {
      return fail(Failure::bad_input, error.what(), json);
    } catch (const world::Refused& error) {
      return fail(Failure::refused, error.what(), json);
    } catch (const std::logic_error& error) {
      return fail(Failure::internal, error.what(), json);
    } catch (const std::exception& error) {
      return fail(Failure::unfinished, error.what(), json);
    }
  }

  CLI::App app_{"The Mondex electronic purse.", "mondex"};
  std::list<Subcommand> subcommands_;
  bool wants_man_page_ = false;
  bool wants_completion_ = false;
};

}  // namespace

Exit run_command_line(std::span<const MenuEntry> menu, int argc, char** argv) {
  return CommandLine(menu).run(argc, argv);
}

}  // namespace mondex::cli
