// web/play.js says how the page reads this. Most texts and purses occur in many
// states, so each is stored once and referred to by its place.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "report_files.hpp"
#include "spec/machines/concrete.hpp"
#include "tools/report/html.hpp"
#include "tools/report/replay_formats.hpp"
#include "tools/report/world_formats.hpp"

namespace mondex::formats {
namespace {

using props::StateGraph;

/// A JSON list in which each entry is made once.
template <class Key>
struct Shared {
  Json list = Json::array();
  std::map<Key, std::size_t> places;

  std::size_t place_of(const Key& key, const auto& make) {
    const auto [found, is_new] = places.emplace(key, list.size());
    if (is_new) list.push_back(make());
    return found->second;
  }
};

std::string limits_in_words(const world::Bounds& bounds) {
  return fmt::format(
      "This world has {} purses, which each begin with {} and can hold {}. A "
      "payment is of {}, a purse can start {}, and its log has room for {}. {}",
      bounds.purses, bounds.balance, bounds.limits().max_balance,
      bounds.max_value == 1 ? "1" : fmt::format("1 to {}", bounds.max_value),
      bounds.max_seq == 1 ? "one" : fmt::format("{} of them", bounds.max_seq),
      bounds.log_capacity,
      bounds.issuer ? "The issuer can collect the logs."
                    : "There is no issuer to empty the logs.");
}

std::string honest_payment(const spec::Table& table) {
  std::vector<std::string> steps;
  steps.reserve(table.honest_payment.size());
  for (const auto [party, op] : table.honest_payment)
    steps.push_back(
        fmt::format("{} to the {}", table[op].word, world::word(party)));
  return fmt::to_string(fmt::join(steps, ", then "));
}

class PlayablePage {
 public:
  explicit PlayablePage(const SmallWorld& small)
      : small_(small),
        plain_(small.bounds.scenario(small.protocol.table, {})),
        labels_(report::with_marked_names(plain_).labels) {}

  Json data() {
    Json states = Json::array();
    for (StateGraph::Node node = 0; node < small_.graph.size(); ++node)
      states.push_back(state(node));
    Json all{{"title", "Play the terminal"},
             {"variant", small_.variant},
             {"change", small_.change},
             {"replay", small_.replay_command},
             {"flags", small_.bounds.flags()},
             {"limits", limits_in_words(small_.bounds) +
                            (small_.protocol.checks(spec::kRecoverable)
                                 ? ""
                                 : " Stranded money is not pointed out here, "
                                   "since worse can be done.")},
             {"honest_payment", honest_payment(small_.protocol.table)},
             {"max_seq", small_.bounds.max_seq},
             {"scenario", write_scenario(plain_)},
             {"names", report::names_of(plain_.labels)},
             {"shortest_harm", shortest_harm_},
             {"harms", harms_},
             {"texts", texts_.list},
             {"totals", totals_.list},
             {"locals", locals_.list},
             {"moves", moves_.list}};
    all["states"] = std::move(states);
    return all;
  }

 private:
  std::size_t text(const std::string& words) {
    return texts_.place_of(words, [&] { return words; });
  }

  Json state(StateGraph::Node node) {
    const props::PackedView world = small_.graph.world(node);
    const auto [in_purses, in_transit, lost] = small_.graph.totals(node);
    std::array sums{fmt::to_string(in_purses), fmt::to_string(in_transit),
                    fmt::to_string(lost)};
    Json entry{totals_.place_of(sums, [&] { return sums; })};
    for (const props::LocalState* each :
         std::span(world.locals).first(world.purses)) {
      entry.push_back(locals_.place_of(each, [&] { return local(*each); }));
    }
    std::size_t choice = 0;
    for (const auto& [step, to, does_harm] : small_.graph.moves_from(node)) {
      const props::LocalState* actor = world.locals.at(step->actor - 1);
      entry.push_back(moves_.place_of({actor, step}, [&, &taken = *step] {
        return move(actor->purse, taken);
      }));
      entry.push_back(to);
      if (does_harm)
        harms_.push_back(
            {fmt::format("{}.{}", node, choice), harm(node, *step)});
      ++choice;
    }
    return entry;
  }

  Json local(const props::LocalState& state) {
    std::vector<std::string> sent;
    for (const props::Item* item : state.items) {
      if (item->type == props::Item::Type::record ||
          item->type == props::Item::Type::open)
        continue;
      sent.push_back(item->type == props::Item::Type::clear
                         ? labels_.text(item->clear)
                         : labels_.text(item->message));
    }
    std::ranges::sort(sent);
    Json entry{{"purse", to_json(labels_, state.purse)},
               {"sent", Json::array()}};
    for (const std::string& each : sent) entry["sent"].push_back(text(each));
    return entry;
  }

  Json move(const spec::ModelPurse<>& before, const spec::Step<>& step) {
    const spec::Effect<> effect =
        spec::effect_of(small_.protocol, before, step);
    const world::Scene scene{
        .refusal = world::refusal_word(effect, labels_.table()),
        .cause = world::refusal_cause(effect, labels_.table()),
        .changes = describe_changes(labels_, before, effect)};
    return {step.actor, text(labels_.text(step)), text(outcome(scene)),
            text(describe_departure(labels_, before, step, effect))};
  }

  /// The words come from replaying a run that ends with this step.
  Json harm(StateGraph::Node node, const spec::Step<>& step) {
    std::vector<spec::Step<>> steps = small_.graph.steps_to(node);
    steps.push_back(step);
    if (shortest_harm_.is_null()) shortest_harm_ = steps.size();
    world::Scenario run = small_.bounds.scenario(small_.protocol.table, steps);
    run.labels = labels_;
    const world::Scene last =
        replay(small_.protocol, run, world::Checks::safety).scenes.back();
    if (last.harm) {
      return {text(fmt::format("{}: {}.", last.harm->what, last.harm->sums)),
              text(last.harm->who + ".")};
    }
    return Json::array({text(
        last.faults.empty() ? "A property of this variant is broken."
                            : "This breaks " + last.faults.front() + ".")});
  }

  const SmallWorld& small_;
  world::Scenario plain_;
  world::Labels labels_;
  Shared<std::string> texts_;
  Shared<std::array<std::string, 3>> totals_;
  Shared<const props::LocalState*> locals_;
  Shared<std::pair<const props::LocalState*, const spec::Step<>*>> moves_;
  Json harms_ = Json::array();
  Json shortest_harm_;
};

}  // namespace

std::string playable_page(const SmallWorld& small) {
  return report::html(PlayablePage(small).data(), report::files::kPlay);
}

}  // namespace mondex::formats
