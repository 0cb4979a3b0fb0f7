// `mondex explore` visits every state of a small world.
#include "tools/cli/commands/explore.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/explore_find.hpp"
#include "tools/cli/commands/explore_graph.hpp"
#include "tools/cli/commands/explore_terminal.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/trace.hpp"
#include "tools/variants/variant.hpp"
#include "world/errors.hpp"

namespace mondex::cli {

struct ExploreCommand final : Command {
  world::Bounds bounds;
  bool has_bounds = false;  ///< If not, the default worlds are explored.
  props::ExploreOptions options{.budget = {.threads = cores()}};
  std::string variant;
  std::string trace;
  std::string format = "text";
  std::vector<std::string> conditions;
  bool terminal = false;
  unsigned retries = 2;
  double seconds = 0;

  void declare(Flags& flags) override {
    using props::Level;
    declare_variant(flags, variant);
    flags.choice("--level", options.level, "The machine to search",
                 {{"concrete", Level::concrete},
                  {"intermediate", Level::intermediate},
                  {"abstract", Level::abstract}});
    flags.choice("--only", options.checks, "Check nothing else",
                 {{"accounting", world::Checks::accounting},
                  {"safety", world::Checks::safety}});
    flags.toggle("--symmetry", options.symmetry,
                 "Merge states that differ only in purse names");
    declare_threads(flags, options.budget.threads);
    declare_memory(flags, options.budget);
    flags
        .number("--max-depth", options.budget.max_depth,
                "Check only the runs of at most this many steps")
        .default_text("");
    declare_time_limit(flags, seconds);
    declare_trace(flags, trace);
    flags
        .texts("--find", conditions,
               "Find a state in which each such `expect` holds")
        .placeholder("CONDITION")
        .excludes("--only");
    flags
        .word("--format", format,
              "Write the world as a page to play on, or for Graphviz",
              {"text", "html", "dot"})
        .excludes("--json")
        .excludes("--find")
        .excludes("--max-depth")
        .excludes("--timeout");
    declare_bounds(flags, bounds, has_bounds);
    Flag of_terminal = flags.toggle(
        "--terminal", terminal, "Check the terminal that `pay` runs instead");
    declare_retries(flags, retries).needs("--terminal");
    for (const char* other :
         {"--level", "--only", "--symmetry", "--trace", "--purses", "--max-seq",
          "--max-value", "--balance", "--log-capacity", "--max-balance",
          "--no-issuer", "--find", "--format"}) {
      of_terminal.excludes(other);
    }
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

using props::Exploration;
using props::ExploreOptions;
using world::Verdict;

double per_state(const props::Statistics& s, double amount) {
  return amount / static_cast<double>(std::max<std::uint64_t>(s.states, 1));
}

double bytes_per_state(const props::Statistics& s) {
  return per_state(s, static_cast<double>(s.peak_bytes));
}

std::uint64_t states_per_second(const props::Statistics& s) {
  return static_cast<std::uint64_t>(static_cast<double>(s.states) / s.seconds);
}

void print_fired(const Exploration& result) {
  std::string line = "  fired    ";
  for (const auto& [op, count] : result.fired) {
    const std::string entry = fmt::format("  {} {}", op, grouped(count));
    if (line.size() + entry.size() > 80) {
      fmt::print("{}\n", line);
      line = std::string(11, ' ');
    }
    line += entry;
  }
  fmt::print("{}\n", line);
}

void print(const Exploration& result) {
  const props::Statistics& s = result.statistics;
  fmt::print("{}\n  searched   {}, {}, depth {}\n", result.bounds.flags(),
             counted(s.states, "state"), counted(s.steps(), "step"), s.depth);
  fmt::print(
      "  took       {:.2f} s, {} states a second, {:.1f} bytes a state\n",
      s.seconds, grouped(states_per_second(s)), bytes_per_state(s));
  print_fired(result);
  for (const auto& [name, steps, trace] : result.witnesses) {
    fmt::print("  witness    {}: {}\n", name,
               steps ? "in " + counted(steps->size(), "step")
                     : "not within these bounds");
  }
  fmt::print("\n");
  std::fflush(stdout);
}

Json to_json(const Exploration& result) {
  const props::Statistics& s = result.statistics;
  Json fired = Json::object();
  for (const auto& [op, count] : result.fired) fired[op] = count;
  Json witnesses = Json::array();
  for (const auto& [name, steps, trace] : result.witnesses) {
    witnesses.push_back(
        {{"name", name}, {"steps", steps ? Json(*steps) : Json()}});
  }
  return {{"flags", result.bounds.flags()},
          {"verdict", word(result.verdict)},
          {"states", s.states},
          {"steps", s.steps()},
          {"depth", s.depth},
          {"checked_depth", s.checked_depth ? Json(*s.checked_depth) : Json()},
          {"seconds", s.seconds},
          {"states_per_second", states_per_second(s)},
          {"bytes_per_state", bytes_per_state(s)},
          {"fired", fired},
          {"witnesses", witnesses}};
}

std::uint64_t states_in(const std::vector<Exploration>& results) {
  std::uint64_t sum = 0;
  for (const Exploration& each : results) sum += each.statistics.states;
  return sum;
}

const char* what_is_checked(world::Checks checks) {
  switch (checks) {
    case world::Checks::all: return "every invariant and refinement";
    case world::Checks::safety: return "safety only";
    case world::Checks::accounting: break;
  }
  return "accounting only";
}

/// The search whose verdict is that of them all.
const Exploration& deciding(const std::vector<Exploration>& results) {
  for (const Exploration& each : std::views::reverse(results)) {
    if (each.verdict != Verdict::holds) return each;
  }
  return results.back();
}

std::string summary(const std::vector<Exploration>& results,
                    const ExploreOptions& options) {
  constexpr std::array kLevels = {"concrete", "intermediate", "abstract"};
  const Exploration& last = deciding(results);
  if (last.verdict == Verdict::violated) {
    return fmt::format("after {}, with {}",
                       counted(last.violation.size(), "step"),
                       last.bounds.flags());
  }
  if (last.verdict == Verdict::inconclusive) {
    return how_far(last.statistics) +
           (results.size() > 1 ? ", with " + last.bounds.flags() : "");
  }
  return fmt::format("{}, in all {} {} states within these bounds{}",
                     what_is_checked(last.checks), grouped(states_in(results)),
                     kLevels.at(static_cast<std::size_t>(options.level)),
                     options.symmetry ? ", up to purse names" : "");
}

Exploration explore_to(std::uint64_t max_depth,
                       const spec::Protocol<>& protocol,
                       const world::Bounds& bounds, ExploreOptions options) {
  options.budget.max_depth = max_depth;
  const ProgressWatch watch(options.budget);
  return props::explore(protocol, bounds, options);
}

/// Refuses a flag that means nothing at the chosen level, since the user would
/// otherwise believe that it had been obeyed.
void refuse_idle_flags(const ExploreCommand& command) {
  const ExploreOptions& options = command.options;
  if (command.format != "text" &&
      (options.level != props::Level::concrete || options.symmetry ||
       !command.trace.empty())) {
    throw world::BadInput(fmt::format(
        "--format {} shows every state of the concrete level, so it takes no "
        "other --level, --symmetry or --trace",
        command.format));
  }
  if (options.level == props::Level::concrete) return;
  if (!command.variant.empty()) {
    throw world::BadInput(
        "only --level concrete has a purse for --variant to change");
  }
  if (!command.conditions.empty()) {
    throw world::BadInput("only --level concrete has runs for --find to give");
  }
  if (options.checks == world::Checks::safety) {
    throw world::BadInput(
        "only --level concrete has a purse for --only safety");
  }
  if (!command.trace.empty()) {
    throw world::BadInput("only --level concrete has runs for --trace to save");
  }
  if (options.level != props::Level::abstract) return;
  if (options.symmetry) {
    throw world::BadInput("--level abstract has no names for --symmetry");
  }
  if (options.checks != world::Checks::all) {
    throw world::BadInput("--level abstract has no checks for --only to drop");
  }
}

}  // namespace

Json to_json(const std::vector<Exploration>& results,
             const ExploreOptions& options) {
  const Exploration& last = deciding(results);
  Json report{{"verdict", word(last.verdict)},
              {"summary", summary(results, options)},
              {"states", states_in(results)},
              {"scenarios", Json::array()}};
  for (const auto& each : results) report["scenarios"].push_back(to_json(each));
  if (last.verdict == Verdict::violated)
    report["steps_to_violation"] = last.violation;
  return report;
}

std::vector<Exploration> explore_each(const spec::Protocol<>& protocol,
                                      const std::vector<world::Bounds>& worlds,
                                      const ExploreOptions& options,
                                      bool print_each) {
  std::vector<Exploration> results;
  std::uint64_t max_depth = options.budget.max_depth;
  for (const world::Bounds& bounds : worlds) {
    Exploration found = explore_to(max_depth, protocol, bounds, options);
    const bool violated = found.verdict == Verdict::violated;
    // After a violation, a later world matters only if it has a shorter one.
    if (max_depth < options.budget.max_depth && !violated) continue;
    if (print_each) print(found);
    const Exploration& last = results.emplace_back(std::move(found));
    if (violated && !last.violation.empty()) {
      max_depth = last.violation.size() - 1;
    } else if (last.verdict != Verdict::holds &&
               !last.statistics.ended_at_max_depth()) {
      break;
    }
  }
  return results;
}

Exit ExploreCommand::run() const {
  refuse_idle_flags(*this);
  const auto given = has_bounds ? std::optional(bounds) : std::nullopt;
  if (format != "text") return explore_graph(format, given, options, variant);
  const spec::Protocol<> protocol = variants::find(variant).native;
  stop_cleanly(seconds);
  if (terminal) return explore_terminal(variant, retries, options.budget, json);
  if (!conditions.empty()) {
    return explore_find({conditions, given, options, variant, trace}, json);
  }
  const std::vector<Exploration> results = explore_each(
      protocol,
      has_bounds ? std::vector{bounds} : default_bounds(options.level), options,
      !json);
  const Exploration& last = deciding(results);
  std::optional<Trace> saved;
  if (last.trace)
    saved = Trace::save(*last.trace, variant, trace, options.checks);
  if (json) {
    Json report = to_json(results, options);
    if (saved) saved->add_to(report);
    print_json(report);
    return exit_status(last.verdict);
  }
  if (saved) {
    saved->print();
  } else {
    for (const std::string& step : last.violation) fmt::print("  {}\n", step);
  }
  fmt::print("{}: {}\n", word(last.verdict), summary(results, options));
  return exit_status(last.verdict);
}

CommandPtr explore_command() { return std::make_unique<ExploreCommand>(); }

}  // namespace mondex::cli
