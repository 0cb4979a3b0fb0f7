#include "tools/cli/manual.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "tools/version.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::cli {
namespace {

using Words = std::vector<std::string>;

/// Calls `visit(words, command)` for this command and for each under it.
void walk(const CLI::App& app, const std::string& words, const auto& visit) {
  visit(words, app);
  for (const CLI::App* each : app.get_subcommands({}))
    walk(*each, words + " " + each->get_name(), visit);
}

/// The words that the flag takes, if it takes no others.
Words choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t brace = type.find('{');
  if (brace == std::string::npos) return {};
  return CLI::detail::split(type.substr(brace + 1, type.find('}') - brace - 1),
                            ',');
}

std::string value_of(const CLI::Option& option) {
  if (option.get_items_expected_max() == 0) return {};
  const Words choices = choices_of(option);
  return choices.empty() ? option.get_type_name()
                         : fmt::to_string(fmt::join(choices, "|"));
}

/// Each line begins with a character of no width, so that none is a request.
std::string roff(std::string_view text) {
  const std::map<char, std::string_view> escapes{{'-', "\\-"},
                                                 {'\\', "\\e"},
                                                 {'\'', "\\(aq"},
                                                 {'`', "\\(ga"},
                                                 {'\n', "\n\\&"}};
  std::string safe = "\\&";
  for (const char c : text)
    safe += escapes.contains(c) ? escapes.at(c) : std::string_view(&c, 1);
  return safe;
}

std::string man_section(const std::string& words, const CLI::App& command) {
  std::string usage = words;
  std::string options;
  for (const CLI::Option* each : command.get_options()) {
    const std::string name = each->get_name();
    if (name == "--help") continue;
    if (each->get_positional()) {
      usage += each->get_required() ? " " + name : " [" + name + "]";
      if (each->get_items_expected_max() > 1) usage += "...";
    }
    const std::string by_default = each->get_default_str();
    options += fmt::format(
        ".TP\n\\fB{}\\fR \\fI{}\\fR\n{}{}.\n", roff(name),
        roff(value_of(*each)), roff(each->get_description()),
        by_default.empty() ? "" : " (default: " + roff(by_default) + ")");
  }
  return fmt::format(
      ".SS \"{}\"\n{}{}\n{}", roff(usage), roff(command.get_description()),
      command.get_description().ends_with('.') ? "" : ".", options);
}

/// What to offer after the flag. Nothing at all leaves bash to offer files.
Words values_of(const CLI::Option& option) {
  if (option.get_name() != "--variant") return choices_of(option);
  Words names;
  for (const auto& entry : world::catalogue().entries())
    names.emplace_back(entry.name);
  return names;
}

std::string completion_case(const std::string& words, const CLI::App& command) {
  Words flags;
  Words commands;
  std::string values;
  for (const CLI::App* each : command.get_subcommands({}))
    commands.push_back(each->get_name());
  for (const CLI::Option* each : command.get_options()) {
    if (each->get_positional()) continue;
    flags.push_back(each->get_name());
    const Words offered = values_of(*each);
    if (offered.empty()) continue;
    values += fmt::format("    [[ $flag != {} ]] || words='{}'\n",
                          each->get_name(), fmt::join(offered, " "));
  }
  return fmt::format("  '{}')\n    flags='{}'\n    words='{}'\n{}    ;;\n",
                     words, fmt::join(flags, " "), fmt::join(commands, " "),
                     values);
}

constexpr std::string_view kManPage = R"(.TH MONDEX 1 "" "mondex {}"
.nh
.ad l
.SH NAME
mondex \- prove, explore, fuzz and run the Mondex electronic purse
.SH SYNOPSIS
.B mondex
.I command
.RI [ flags ]
.SH DESCRIPTION
{}
.SH COMMANDS
{}.SH SEE ALSO
The tutorial and the manual are in
.IR share/doc/mondex/docs ,
under the prefix where mondex is installed.
)";

constexpr std::string_view kCompletion = R"(# Completes mondex in bash.
_mondex() {{
  local command=mondex flags='' words='' word flag=$3
  # Bash cuts --flag=value into three words.
  [[ $flag != = ]] || flag=${{COMP_WORDS[COMP_CWORD - 2]}}
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$command $word" in
    {}) command+=" $word" ;;
    esac
  done
  case $command in
{}  esac
  [[ $2 != -* ]] || words=$flags
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _mondex mondex
)";

}  // namespace

std::string man_page(const CLI::App& app) {
  std::string sections;
  walk(app, "mondex", [&](const std::string& words, const CLI::App& command) {
    sections += man_section(words, command);
  });
  return fmt::format(kManPage, version(), roff(app.get_footer()), sections);
}

std::string bash_completion(const CLI::App& app) {
  Words patterns;
  std::string cases;
  walk(app, "mondex", [&](const std::string& words, const CLI::App& command) {
    patterns.push_back("'" + words + "'");
    cases += completion_case(words, command);
  });
  return fmt::format(kCompletion, fmt::join(patterns, " | "), cases);
}

}  // namespace mondex::cli
