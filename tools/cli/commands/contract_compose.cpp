// `mondex contract compose` orchestrates contract automata.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/contract_common.hpp"
#include "tools/contract/check/compose.hpp"
#include "tools/io/text_file.hpp"

namespace mondex::cli {

struct ContractComposeCommand final : Command {
  std::vector<std::string> files;
  bool strong = false;
  std::string format = "text";

  void declare(Flags& flags) override {
    flags.inputs("automata", files, "Contract automata, or .data files")
        .required();
    flags.toggle("--strong", strong, "Every offer must be taken too");
    flags
        .word("--format", format,
              "How to write the orchestration; dot is for Graphviz",
              {"text", "dot"})
        .excludes("--json");
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

using contract::Orchestration;

/// Graphviz reads backslashes and entities inside quotes too.
std::string dot_text(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (c == '"' || c == '\\') safe += '\\';
    safe += c == '&' ? "&amp;" : std::string(1, c);
  }
  return safe;
}

void print_dot(const Orchestration& plan) {
  fmt::print(
      "digraph orchestration {{\n  rankdir=LR;\n  start [shape=point];\n  "
      "start -> 0;\n");
  for (std::size_t state = 0; state < plan.finals.size(); ++state) {
    fmt::print("  {} [shape={}];\n", state,
               plan.finals[state] ? "doublecircle" : "circle");
  }
  for (const auto& move : plan.moves) {
    fmt::print("  {} -> {} [label=\"{}\"];\n", move.from, move.to,
               dot_text(move.text()));
  }
  fmt::print("}}\n");
}

std::vector<std::size_t> finals_of(const Orchestration& plan) {
  std::vector<std::size_t> finals;
  for (std::size_t state = 0; state < plan.finals.size(); ++state) {
    if (plan.finals[state]) finals.push_back(state);
  }
  return finals;
}

void print_text(const Orchestration& plan) {
  std::size_t matches = 0;
  for (const auto& move : plan.moves) {
    fmt::print("{} -> {}  {}\n", move.from, move.to, move.text());
    if (!move.requester.empty()) ++matches;
  }
  fmt::print("\ncompatible: {} and {} {}, from state 0 to {}\n",
             counted(plan.finals.size(), "state"), matches,
             matches == 1 ? "match" : "matches",
             fmt::join(finals_of(plan), " or "));
}

Json to_json(const Orchestration& plan, const Lines& notes) {
  Json moves = Json::array();
  for (const auto& [from, to, action, offerer, requester, internal] :
       plan.moves) {
    moves.push_back(
        {{"from", from},
         {"to", to},
         {"action", action},
         {"offerer", offerer},
         {"requester", requester.empty() ? Json() : Json(requester)}});
    if (internal) moves.back()["internal"] = true;
  }
  return {{"verdict", plan.finals.empty() ? "violated" : "holds"},
          {"states", plan.finals.size()},
          {"final", finals_of(plan)},
          {"moves", moves},
          {"run", plan.run},
          {"unfinished", plan.unfinished},
          {"notes", notes}};
}

}  // namespace

Exit ContractComposeCommand::run() const {
  std::vector<contract::Automaton> automata;
  for (const std::string& file : files) {
    contract::read_automata(io::read_text(file, contract::kMaxMachineBytes),
                            io::input_name(file), automata);
  }
  const Lines notes = contract::notes_on(automata);
  if (!json && format == "text") print_notes(notes);
  Orchestration plan;
  try {
    plan = orchestrate(automata, strong, {});
  } catch (const world::Inconclusive& error) {
    return fail(Failure::unfinished, error.what(), json,
                {{"verdict", "inconclusive"}, {"cut_off", error.what()}});
  }
  if (json) {
    print_json(to_json(plan, notes));
  } else if (plan.finals.empty()) {
    fmt::print(
        format == "text" ? stdout : stderr,
        "incompatible: no run lets all finish. For instance, {}{}\n  {}\n",
        plan.run.empty() ? "at the start" : "after\n    ",
        fmt::join(plan.run, "\n    "), fmt::join(plan.unfinished, "\n  "));
  } else if (format == "text") {
    print_text(plan);
  } else {
    print_dot(plan);
  }
  return plan.finals.empty() ? Exit::refused : Exit::done;
}

CommandPtr contract_compose_command() {
  return std::make_unique<ContractComposeCommand>();
}

}  // namespace mondex::cli
