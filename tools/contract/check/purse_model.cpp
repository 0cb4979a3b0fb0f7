// Checks a contract on the explorer's worlds, one payment at a time.
#include <algorithm>
#include <unordered_set>

#include "props/explore/concrete_model.hpp"
#include "spec/machines/concrete.hpp"
#include "tools/contract/check/check.hpp"
#include "tools/contract/monitor/purse_events.hpp"

namespace mondex::contract {
namespace {

/// A world as one payment sees it. Its graph is built only as far as a search
/// goes, and is kept for the next payment to be watched.
class PurseModel final : public System {
 public:
  PurseModel(const Contract& contract, const spec::Protocol<>& purse,
             const world::Bounds& bounds)
      : purse_(purse),
        vocabulary_(contract),
        model_(purse, bounds, world::Checks::accounting, false) {
    number(model_.initial());
  }

  /// The payments to check. The list starts with one, so that a first search
  /// runs, and grows as searches meet others. A search tries all shorter runs
  /// before it reports a fault, so any payment with a nearer fault is listed.
  std::vector<Payment<>> payments{{1, 2, 1, 0, 0}};

  void watch(const Payment<>& p) {
    payment_ = p;
    step_of_.clear();
  }

  [[nodiscard]] const spec::Table& table() const { return purse_.table; }
  [[nodiscard]] const Payment<>& watched() const { return payment_; }
  [[nodiscard]] const spec::Step<>& step(std::uint32_t label) const {
    return *happenings_[label].step;
  }

  std::vector<Edge> edges(std::uint32_t state) override {
    if (nodes_[state].edges.empty()) expand(state);
    while (step_of_.size() < happenings_.size()) {
      step_of_.push_back(steps.id(
          vocabulary_.step(happenings_[step_of_.size()].events, payment_)));
    }
    std::vector<Edge> list = nodes_[state].edges;
    for (Edge& edge : list) edge.step = step_of_[edge.label];
    return list;
  }

  Props props(std::uint32_t state) override {
    return vocabulary_.props(model_.view(nodes_[state].packed), payment_);
  }

  bool is_final(std::uint32_t state) override {
    const props::PackedView view = model_.view(nodes_[state].packed);
    return std::ranges::all_of(std::span(view.locals).first(view.purses),
                               [](const props::LocalState* local) {
                                 return spec::idle(local->purse());
                               });
  }

 private:
  struct Node {
    props::State packed;
    std::vector<Edge> edges;
  };
  struct Happening {
    const spec::Step<>* step;
    std::vector<Event> events;
  };

  std::uint32_t number(props::State packed) {
    const auto [found, added] = numbers_.try_emplace(packed, nodes_.size());
    if (added) nodes_.push_back({packed});
    return found->second;
  }

  void expand(std::uint32_t state) {
    const props::State packed = nodes_[state].packed;
    std::vector<Edge> list;
    for (const auto& [step, to, marks] : model_.steps_from(packed)) {
      const Purse<>& before = model_.view(packed).purse(step->actor);
      const auto [found, added] =
          labels_.try_emplace({&before, step}, happenings_.size());
      if (added) {
        const auto effect = spec::effect_of(purse_, before, *step);
        happenings_.push_back(
            {step, events_of(purse_.table, before, *step, effect)});
        for (const Event& event : happenings_.back().events) {
          if (known_.insert(event.payment).second)
            payments.push_back(event.payment);
        }
      }
      list.push_back({found->second, number(to), 0});
    }
    nodes_[state].edges = std::move(list);
  }

  spec::Protocol<> purse_;
  Vocabulary vocabulary_;
  props::ConcreteModel model_;
  std::vector<Node> nodes_;
  std::unordered_map<props::State, std::uint32_t> numbers_;
  std::vector<Happening> happenings_;  ///< by label
  std::map<std::pair<const Purse<>*, const spec::Step<>*>, std::uint32_t>
      labels_;
  std::unordered_set<Payment<>, world::Hash> known_{payments[0]};
  Payment<> payment_;
  std::vector<Id> step_of_;  ///< by label, for that payment
};

class PurseCheck {
 public:
  PurseCheck(Contract& contract, props::Budget budget)
      : contract_(contract),
        budget_(std::move(budget)),
        items_(contract.initial_clauses()) {
    for (const Id item : items_) results_.push_back({contract.names[item]});
  }

  void check(const spec::Protocol<>& purse, const world::Bounds& bounds) {
    PurseModel model(contract_, purse, bounds);
    for (std::size_t i = 0; i < model.payments.size() && glances_ < kGlances;
         ++i) {
      if (!cut_off_.empty()) ++glances_;
      model.watch(model.payments[i]);
      check_payment(model, bounds);
    }
  }

  std::vector<ClauseResult> results() && {
    for (ClauseResult& result : results_) {
      if (result.outcome != Outcome::holds || cut_off_.empty()) continue;
      result = {result.name, Outcome::inconclusive, cut_off_};
    }
    return std::move(results_);
  }

 private:
  /// Once a search is cut off no clause can be shown to hold, but a small
  /// search of each of this many more payments may still show one to fail.
  static constexpr std::uint64_t kGlances = 50;

  void check_payment(PurseModel& model, const world::Bounds& bounds) {
    // Usually all the clauses hold, and one search of them together shows it.
    const Clause holding = holding_so_far();
    const Outcome together =
        holding == kTrue
            ? Outcome::holds
            : model_check(contract_.clauses, holding, model, budget_).outcome;
    const bool no_news =
        together == Outcome::holds ||
        (together == Outcome::inconclusive && !cut_off_.empty());
    for (std::size_t i = 0; i < items_.size(); ++i) {
      ClauseResult& result = results_[i];
      if (result.outcome == Outcome::holds && no_news) continue;
      const Judgement found = model_check(
          contract_.clauses, contract_.items[items_[i]].clause, model, budget_);
      const bool shorter = found.outcome == result.outcome &&
                           found.trace.size() < result.steps.size();
      if (found.outcome == Outcome::inconclusive) {
        if (cut_off_.empty()) cut_off_ = found.why;
        budget_.max_states = std::min(budget_.max_states, kMaxPairs / kGlances);
      } else if (found.outcome > result.outcome || shorter) {
        keep(result, found, model, bounds);
      }
    }
  }

  /// Joins the clauses that have held so far. If that is too large it returns
  /// `false`, which fails at once, so that each clause is then checked alone.
  Clause holding_so_far() {
    Clause all = kTrue;
    contract_.clauses.allow(kWorkForASearch);
    try {
      for (std::size_t i = 0; i < items_.size(); ++i) {
        if (results_[i].outcome != Outcome::holds) continue;
        all = contract_.clauses.both(all, contract_.items[items_[i]].clause);
      }
    } catch (const world::Inconclusive&) {
      return kFalse;
    }
    return all;
  }

  static void keep(ClauseResult& result, const Judgement& found,
                   const PurseModel& model, const world::Bounds& bounds) {
    std::vector<spec::Step<>> steps(found.trace.size());
    std::ranges::transform(found.trace, steps.begin(),
                           [&](auto label) { return model.step(label); });
    const world::Scenario scenario = bounds.scenario(model.table(), steps);
    result = {.name = result.name,
              .outcome = found.outcome,
              .scenario = scenario,
              .payment = scenario.labels.text(model.watched()),
              .world = bounds.flags()};
    for (const spec::Step<>& step : steps)
      result.steps.push_back(scenario.labels.text(step));
  }

  Contract& contract_;
  props::Budget budget_;
  std::vector<Id> items_;
  std::vector<ClauseResult> results_;
  std::string cut_off_;
  std::uint64_t glances_ = 0;
};

}  // namespace

std::vector<ClauseResult> check_on_purse(
    Contract& contract, const spec::Protocol<>& purse,
    const std::vector<world::Bounds>& worlds, const props::Budget& budget) {
  PurseCheck check(contract, budget);
  for (const world::Bounds& bounds : worlds) {
    bounds.validate();
    check.check(purse, bounds);
  }
  return std::move(check).results();
}

}  // namespace mondex::contract
