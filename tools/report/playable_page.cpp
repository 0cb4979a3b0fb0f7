// web/game.js says how the page reads this. Most texts and purses occur in many
// states, so each is stored once and referred to by its place.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "report_files.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/recovery.hpp"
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

/// The choices that make the rest of an honest payment from the first purse to
/// the second, if there are any.
std::optional<std::vector<std::size_t>> honest_choices(
    StateGraph& graph, StateGraph::Node from,
    std::span<const spec::HonestStep> rest) {
  if (rest.empty()) {
    if (graph.world(from).purse(2).balance <= graph.world(0).purse(2).balance)
      return std::nullopt;
    return std::vector<std::size_t>();
  }
  const Native::Name actor = rest.front().party == spec::Party::payer ? 1 : 2;
  const std::vector<StateGraph::Move> moves = graph.moves_from(from);
  for (std::size_t choice = 0; choice < moves.size(); ++choice) {
    const auto& [step, to, does_harm] = moves[choice];
    if (step->op != rest.front().op || step->actor != actor || does_harm)
      continue;
    if (auto found = honest_choices(graph, to, rest.subspan(1))) {
      found->insert(found->begin(), choice);
      return found;
    }
  }
  return std::nullopt;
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
    Json all{{"title", "Mondex: play the terminal"},
             {"flags", small_.bounds.flags()},
             {"limits", limits_in_words(small_.bounds) +
                            (small_.protocol.checks(spec::kRecoverable)
                                 ? ""
                                 : " Stranded money is not pointed out here, "
                                   "since worse can be done.")},
             {"guide", honest_choices(small_.graph, 0,
                                      small_.protocol.table.honest_payment)
                           .value_or(std::vector<std::size_t>())},
             {"max_seq", small_.bounds.max_seq},
             {"scenario", write_scenario(plain_)},
             {"names", report::names_of(plain_.labels)},
             {"shortest_harm", shortest_harm_},
             {"harms", harms_},
             {"texts", texts_.list},
             {"totals", totals_.list},
             {"locals", locals_.list},
             {"moves", moves_.list},
             {"futile_moves", futile_moves_.list}};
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
    const auto locals = std::span(world.locals).first(world.purses);
    for (const props::LocalState* each : locals) {
      const std::size_t place =
          locals_.place_of(each, [&] { return local(*each); });
      entry.push_back(place);
      for (const props::LocalState* sender : locals) {
        for (const props::Item* item : sender->items()) {
          if (item->deliverable() && offered_.emplace(place, item).second)
            add_futile(each->purse(), *item, locals_.list[place]["futile"]);
        }
      }
    }
    std::size_t choice = 0;
    for (const auto& [step, to, does_harm] : small_.graph.moves_from(node)) {
      const props::LocalState* actor = world.locals.at(step->actor - 1);
      entry.push_back(moves_.place_of({actor, step}, [&, &taken = *step] {
        return move(actor->purse(), taken);
      }));
      entry.push_back(to);
      if (does_harm)
        harms_.push_back(
            {fmt::format("{}.{}", node, choice), harm(node, *step)});
      ++choice;
    }
    return entry;
  }

  std::string text_of(const props::Item& item) const {
    return item.type == props::Item::Type::clear ? labels_.text(item.clear)
                                                 : labels_.text(item.message);
  }

  /// The graph has no edge for a delivery that leaves the purse as it is, so
  /// the rules are asked what they answer.
  void add_futile(const spec::ModelPurse<>& purse, const props::Item& item,
                  Json& futile) {
    const spec::Table& table = small_.protocol.table;
    std::vector<spec::Step<>> steps =
        table.deliveries(item.message, purse.name);
    if (const auto clear = table.delivery(item.clear, purse.name);
        clear && item.type == props::Item::Type::clear)
      steps = {*clear};
    for (spec::Step<>& step : steps) {
      if (table[step.op].by != spec::Performer::purse) continue;
      step.arguments =
          spec::arguments_about(table, table[step.op], step.payment, purse);
      if (!spec::identical(purse,
                           spec::effect_of(small_.protocol, purse, step).purse))
        continue;
      Json made = move(purse, step);
      futile[std::to_string(text(text_of(item)))].push_back(
          futile_moves_.place_of(made, [&] { return made; }));
    }
  }

  /// The message that the step takes, or null.
  Json message_in(const spec::Step<>& step) {
    const spec::Table& table = small_.protocol.table;
    if (table[step.op].takes == spec::Takes::clear)
      return text(labels_.text(step.clear));
    const Message<> needed = table.message_needed(step);
    return spec::is_blank(needed) ? Json() : Json(text(labels_.text(needed)));
  }

  /// A refusal's cause is about where the card stood, so that is told with it.
  std::string standing_of(const spec::ModelPurse<>& purse) const {
    if (small_.protocol.table.from_nothing) return {};
    return fmt::format(". {} is in {}, and holds {}", labels_.text(purse.name),
                       labels_.text(small_.protocol.table.status(), purse),
                       spec::holds_payment(purse) ? labels_.text(purse.payment)
                                                  : "no payment");
  }

  Json local(const props::LocalState& state) {
    std::vector<std::string> sent;
    for (const props::Item* item : state.items()) {
      if (item->type == props::Item::Type::record ||
          item->type == props::Item::Type::open)
        continue;
      sent.push_back(text_of(*item));
    }
    std::ranges::sort(sent);
    Json entry{{"purse", to_json(labels_, state.purse())},
               {"sent", Json::array()},
               {"futile", Json::object()}};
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
    const spec::Operation& row = small_.protocol.table[step.op];
    return {
        step.actor,
        row.by == spec::Performer::issuer ? 1 : 0,
        text(std::string(row.word)),
        message_in(step),
        text(labels_.text(step)),
        text(outcome(scene) + (effect.accepted() ? "" : standing_of(before))),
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
              text(last.harm->who + "."),
              text(last.harm->in_all.empty() ? "" : last.harm->in_all + ".")};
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
  Shared<Json> futile_moves_;
  /// Each local state, by its place, with each message that has been tried on
  /// it.
  std::set<std::pair<std::size_t, const props::Item*>> offered_;
  Json harms_ = Json::array();
  Json shortest_harm_;
};

}  // namespace

std::string playable_page(const SmallWorld& small, const Json& variant) {
  Json data = PlayablePage(small).data();
  data.update(variant);
  return report::html(std::move(data), variant["own_words"],
                      report::files::kPlay);
}

}  // namespace mondex::formats
