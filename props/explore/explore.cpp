#include "props/explore/explore.hpp"

#include "props/explore/concrete_model.hpp"
#include "props/explore/upper_models.hpp"
#include "world/text/labels.hpp"

namespace mondex::props {
namespace {

using world::Verdict;

constexpr Marks kStepMarks = kBadStep | kFills | kEmpties;

// Each list's last operation leads nowhere: doing nothing, and losing a message
// (see PackedView).
constexpr auto kIntermediateOps =
    std::span(spec::intermediate::kOps)
        .first<spec::intermediate::kOps.size() - 1>();
constexpr auto kConcreteOps =
    std::span(spec::kOps).first<spec::kOps.size() - 1>();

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

std::vector<std::string> in_words(std::vector<std::string> steps) {
  return steps;
}

std::vector<std::string> in_words(const std::vector<spec::Step<>>& steps) {
  const auto labels = world::Labels::stock(world::kMaxBoundedPurses);
  std::vector<std::string> lines(steps.size());
  std::ranges::transform(steps, lines.begin(),
                         [&](const auto& step) { return labels.text(step); });
  return lines;
}

std::optional<world::Scenario> scenario_of(
    const world::Bounds& /*bounds*/,
    const std::vector<std::string>& /*steps*/) {
  return std::nullopt;
}

std::optional<world::Scenario> scenario_of(
    const world::Bounds& bounds, const std::vector<spec::Step<>>& steps) {
  return bounds.scenario(steps);
}

void search(auto&& model, const auto& ops, const ExploreOptions& options,
            Exploration& result) {
  const Search search(model, options.budget);
  result.statistics = search.statistics();
  for (const auto op : ops) {
    result.fired.emplace_back(
        world::word(op),
        result.statistics.fired.at(static_cast<std::size_t>(op)));
  }
  const auto violation = run_to_violation(model, search);
  if (violation) {
    result.verdict = Verdict::violated;
    result.violation = in_words(*violation);
    result.trace = scenario_of(result.bounds, *violation);
  } else if (!result.statistics.cut_off.empty()) {
    result.verdict = Verdict::inconclusive;
  }
  const auto witness = [&](const char* name, Marks mark) {
    result.witnesses.push_back({name});
    if (const auto steps = run_to(model, search, mark)) {
      result.witnesses.back().steps = in_words(*steps);
      result.witnesses.back().trace = scenario_of(result.bounds, *steps);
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

Exploration explore(const Rules<>& rules, const world::Bounds& bounds,
                    const ExploreOptions& options) {
  bounds.validate();
  Exploration result{bounds};
  if (options.level == Level::abstract) {
    search(*abstract_model(bounds), spec::abstract::kOps, options, result);
  } else if (options.level == Level::intermediate) {
    search(*intermediate_model(bounds, options.checks, options.symmetry),
           kIntermediateOps, options, result);
  } else {
    ConcreteModel model(rules, bounds, options.checks, options.symmetry);
    search(model, kConcreteOps, options, result);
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
