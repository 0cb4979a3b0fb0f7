#include "tools/cli/commands/explore_graph.hpp"

#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "tools/cli/commands/explore.hpp"
#include "tools/report/world_formats.hpp"
#include "tools/variants/variant.hpp"
#include "world/errors.hpp"

namespace mondex::cli {
namespace {

/// A page of this many states is about 20 MB.
constexpr std::uint64_t kMaxGraphStates = 200'000;

/// A purse needs two numbers before an old message can be used against it.
constexpr world::Bounds kWorldToPlay{.max_seq = 2, .issuer = false};
/// Graphviz takes minutes to lay out a few thousand states.
constexpr world::Bounds kWorldToDraw{.max_seq = 1, .issuer = false};

props::StateGraph whole_graph(const spec::Protocol<>& protocol,
                              const world::Bounds& bounds,
                              props::Budget budget) {
  bounds.validate();
  budget.max_states = kMaxGraphStates + 1;  // A graph counts one of its own.
  try {
    return {protocol, bounds, budget};
  } catch (const props::TooLarge& error) {
    throw world::BadInput(fmt::format(
        "--format takes a world of at most {} states, and with {} {}; try "
        "smaller bounds, or --no-issuer",
        grouped(kMaxGraphStates), bounds.flags(), error.what()));
  }
}

}  // namespace

Exit explore_graph(const std::string& format,
                   const std::optional<world::Bounds>& given,
                   const props::ExploreOptions& options,
                   const std::string& variant) {
  const bool html = format == "html";
  const world::Bounds bounds =
      given.value_or(html ? kWorldToPlay : kWorldToDraw);
  const spec::Protocol<> protocol = variants::find(variant).native;
  props::StateGraph graph = whole_graph(protocol, bounds, options.budget);
  const formats::SmallWorld small{
      protocol,
      bounds,
      graph,
      variant,
      variants::change_of(variant),
      "mondex replay FILE" +
          (variant.empty() ? "" : " --variant " + shell_word(variant))};
  std::cout << (html ? playable_page(small) : dot_graph(small));

  // The output usually goes to a file, so the verdict is told on stderr.
  const auto results = explore_each(protocol, {bounds}, options, false);
  const world::Verdict verdict = results.back().verdict;
  if (verdict != world::Verdict::holds) {
    fmt::print(stderr, "{}: {}\n", word(verdict),
               to_json(results, options)["summary"].get<std::string>());
  }
  return exit_status(verdict);
}

}  // namespace mondex::cli
