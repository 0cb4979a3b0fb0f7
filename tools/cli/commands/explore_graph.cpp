#include "tools/cli/commands/explore_graph.hpp"

#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "tools/cli/commands/explore.hpp"
#include "tools/cli/variant_words.hpp"
#include "tools/report/world_formats.hpp"
#include "tools/variants/variant.hpp"
#include "world/errors.hpp"

namespace mondex::cli {
namespace {

/// A page of this many states is about 20 MB.
constexpr std::uint64_t kMaxGraphStates = 200'000;

/// The first will do for most purses, and the others for faults that need a
/// full log, the issuer, a third purse or a balance at its limit.
constexpr std::array<world::Bounds, 6> kWorldsToPlay{
    {{.max_seq = 2, .issuer = false},
     {.max_seq = 1, .issuer = false},
     {.max_seq = 2, .log_capacity = 1, .issuer = false},
     {.max_seq = 2, .log_capacity = 1},
     {.purses = 3, .max_seq = 1, .issuer = false},
     {.max_seq = 2,
      .balance = UINT64_MAX,
      .issuer = false,
      .max_balance = UINT64_MAX}}};
/// Graphviz takes minutes to lay out a few thousand states.
constexpr world::Bounds kWorldToDraw{.max_seq = 1, .issuer = false};

props::Budget for_a_graph(props::Budget budget) {
  budget.max_states = kMaxGraphStates + 1;  // A graph counts one of its own.
  return budget;
}

bool can_be_harmed(const spec::Protocol<>& protocol,
                   const world::Bounds& bounds, const props::Budget& budget) {
  return props::explore(
             protocol, bounds,
             {.checks = world::Checks::safety, .budget = for_a_graph(budget)})
      .trace.has_value();
}

/// The first world that fits on a page and in which a player can do harm, or
/// else just the first. Stranded money would only end some runs sooner.
world::Bounds world_to_play(const spec::Protocol<>& protocol,
                            const spec::Protocol<>& without_recovery,
                            const props::Budget& budget) {
  for (const world::Bounds& bounds : kWorldsToPlay) {
    if (!can_be_harmed(protocol, bounds, budget)) continue;
    try {
      const props::StateGraph fits(without_recovery, bounds,
                                   for_a_graph(budget));
      return bounds;
    } catch (const world::Inconclusive&) {
      continue;
    }
  }
  return kWorldsToPlay.front();
}

Json with_replay(Json about) {
  const std::string name = about["variant"];
  about["replay"] = "mondex replay FILE" +
                    (name.empty() ? "" : " --variant " + shell_word(name));
  return about;
}

props::StateGraph whole_graph(const spec::Protocol<>& protocol,
                              const world::Bounds& bounds,
                              const props::Budget& budget) {
  bounds.validate();
  try {
    return {protocol, bounds, for_a_graph(budget)};
  } catch (const world::Inconclusive& error) {
    throw world::BadInput(fmt::format(
        "--format takes a world of at most {} states, and with {} {}; try "
        "smaller bounds{}",
        grouped(kMaxGraphStates), bounds.flags(), error.what(),
        bounds.issuer ? ", or --no-issuer" : ""));
  }
}

}  // namespace

Exit explore_graph(const std::string& format,
                   const std::optional<world::Bounds>& given,
                   const props::ExploreOptions& options,
                   const std::string& variant) {
  const bool html = format == "html";
  const spec::Protocol<> protocol = variants::find(variant).native;
  const std::vector<std::string> claims = protocol.all_claims();
  spec::Claims others(claims.begin(), claims.end());
  others.erase(spec::kRecoverable);
  spec::Protocol<> shown = protocol;
  shown.only = &others;
  world::Bounds bounds = given.value_or(kWorldToDraw);
  if (html && !given) bounds = world_to_play(protocol, shown, options.budget);
  // To call money stranded takes a search in each state. Where it can be
  // created too, there are too many such states.
  if (!can_be_harmed(shown, bounds, options.budget)) shown = protocol;
  props::StateGraph graph = whole_graph(shown, bounds, options.budget);
  const formats::SmallWorld small{shown, bounds, graph};
  std::cout << (html ? playable_page(small, with_replay(about_variant(variant)))
                     : dot_graph(small, variant));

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
