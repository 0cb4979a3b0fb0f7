#include "props/explore/explore.hpp"

#include <map>

#include "props/explore/concrete_model.hpp"
#include "props/explore/upper_models.hpp"
#include "world/text/labels.hpp"

namespace mondex::props {
namespace {

using world::Verdict;

constexpr Marks kStepMarks = kBadStep | kFills | kEmpties;

static_assert(std::tuple_size_v<Tally> >= spec::kMaxOperations);

/// The word for each operation that a search counts, by its place in a Tally.
using Counted = std::map<std::size_t, std::string_view>;

/// Losing a message is left out, since not delivering it comes to the same.
Counted operations_of(const spec::Table& table) {
  Counted counted;
  for (const spec::Operation& row : table.operations) {
    if (row.op != spec::Op::lose) counted[number_of(row.op)] = row.word;
  }
  return counted;
}

Counted operations_of(const auto& ops) {
  Counted counted;
  for (const auto op : ops)
    counted[static_cast<std::size_t>(op)] = world::word(op);
  return counted;
}

/// A shortest run to a state with this mark, or through a step with it.
auto run_to(auto& model, const Search& search, Marks mark) {
  const std::vector<State> path = search.path_to(mark);
  std::optional<decltype(model.steps_along(path, 0))> steps;
  if (!path.empty()) steps = model.steps_along(path, mark & kStepMarks);
  return steps;
}

auto run_to_violation(auto& model, const Search& search) {
  auto steps = run_to(model, search, kBadState);
  return steps ? steps : run_to(model, search, kBadStep);
}

/// A run in words and, at the concrete level, as a scenario.
struct Run {
  std::vector<std::string> lines;
  std::optional<world::Scenario> trace;
};

Run written(const UpperModel& /*model*/, std::vector<std::string> steps) {
  return {std::move(steps)};
}

Run written(const ConcreteModel& model,
            const std::vector<spec::Step<>>& steps) {
  const world::Scenario trace = model.scenario(steps);
  Run run{.trace = trace};
  for (const auto& step : steps) run.lines.push_back(trace.labels.text(step));
  return run;
}

void search(auto&& model, const Counted& counted, const ExploreOptions& options,
            Exploration& result) {
  const Search search(model, options.budget);
  result.statistics = search.statistics();
  for (const auto& [place, word] : counted) {
    result.fired.emplace_back(word, result.statistics.fired.at(place));
  }
  const auto violation = run_to_violation(model, search);
  if (violation) {
    result.verdict = Verdict::violated;
    const Run run = written(model, *violation);
    result.violation = run.lines;
    result.trace = run.trace;
  } else if (!result.statistics.cut_off.empty()) {
    result.verdict = Verdict::inconclusive;
  }
  const auto witness = [&](const char* name, Marks mark) {
    result.witnesses.push_back({name});
    if (const auto steps = run_to(model, search, mark)) {
      const Run run = written(model, *steps);
      result.witnesses.back() = {name, run.lines, run.trace};
    }
  };
  if (result.verdict != Verdict::holds) return;
  if (options.level != Level::abstract) {
    witness("an empty purse becomes non-empty", kFills);
    witness("a purse becomes empty", kEmpties);
  }
  witness("value is lost", kLoses);
}

}  // namespace

Exploration explore(const spec::Protocol<>& protocol,
                    const world::Bounds& bounds,
                    const ExploreOptions& options) {
  bounds.validate();
  Exploration result{bounds, checks_for(protocol.table, options.checks)};
  if (options.level == Level::abstract) {
    search(*abstract_model(bounds), operations_of(spec::abstract::kOps),
           options, result);
  } else if (options.level == Level::intermediate) {
    Counted counted = operations_of(spec::intermediate::kOps);
    counted.erase(static_cast<std::size_t>(spec::intermediate::Op::nothing));
    search(*intermediate_model(bounds, options.checks, options.symmetry),
           counted, options, result);
  } else {
    ConcreteModel model(protocol, bounds, options.checks, options.symmetry);
    search(model, operations_of(protocol.table), options, result);
  }
  return result;
}

std::vector<world::Bounds> default_bounds(Level level) {
  // With no counters to use up, the intermediate machine has far more states.
  if (level == Level::intermediate) {
    return {{.purses = 2, .max_seq = 1, .max_value = 2},
            {.purses = 3, .max_seq = 1, .max_value = 1}};
  }
  return {world::kDefaultBounds.begin(), world::kDefaultBounds.end()};
}

}  // namespace mondex::props
