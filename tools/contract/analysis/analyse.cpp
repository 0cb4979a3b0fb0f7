// Each question is whether a run can end with some clauses kept and perhaps one
// failed. With no model anything can happen next, and anything be permitted.
#include "tools/contract/analysis/analyse.hpp"

#include <algorithm>

#include "tools/contract/analysis/conflicts.hpp"
#include "tools/contract/language/writer.hpp"

namespace mondex::contract {
namespace {

class Analyser {
 public:
  explicit Analyser(Demands& demands)
      : demands_(demands),
        contract_(demands.inputs().contract()),
        runs_(demands.system(Permissions::any)) {
    for (const Id item : demands.items()) kept_[item] = demands.can_end(item);
  }

  void find(Analysis& analysis) {
    std::vector<Id> items = demands_.items();
    while (!run_that_keeps(items)) {
      const std::vector<Id> least = least_of(
          items, [&](const auto& some) { return !run_that_keeps(some); });
      analysis.impossible.push_back(names_of(contract_, least));
      for (const Id item : least) std::erase(items, item);
    }
    for (const Id item : items) {
      Need need = need_of(item, items);
      if (need.superfluous || analysis.impossible.empty())
        analysis.needs.push_back(std::move(need));
    }
  }

 private:
  [[nodiscard]] Term goal(const std::vector<Id>& kept,
                          std::optional<Id> failed) const {
    std::vector<Term> all;
    if (failed) all.push_back(term::negation(kept_.at(*failed)));
    for (const Id item : kept) all.push_back(kept_.at(item));
    return term::conjunction(all);
  }

  bool run_that_keeps(const std::vector<Id>& kept,
                      std::optional<Id> failed = std::nullopt) {
    return runs_.reaches(goal(kept, failed));
  }

  Need need_of(Id item, std::vector<Id> others) {
    std::erase(others, item);
    if (const auto run = runs_.run_to(goal(others, item)))
      return needed(item, *run);
    const auto implies = [&](const std::vector<Id>& some) {
      return !run_that_keeps(some, item);
    };
    // One clause that implies it is the plainest answer.
    const auto one = std::ranges::find_if(
        others, [&](Id other) { return implies({other}); });
    if (one != others.end()) others = {*one};
    return {contract_.names[item], true,
            names_of(contract_, least_of(others, implies))};
  }

  Need needed(Id item, const Run& run) {
    const Inputs& inputs = demands_.inputs();
    Need need{contract_.names[item], false, {}, inputs.log_of(run)};
    if (const Props last = inputs.props_in(run.back()); last != 0)
      need.steps.push_back(contract_.text(last));
    for (std::size_t steps = 0; steps < run.size(); ++steps) {
      for (const auto& [atom, symbol] : inputs.now().possible) {
        if (!run[steps].contains(symbol))
          need.denials.push_back({write_atom(contract_, atom), steps});
      }
    }
    return need;
  }

  Demands& demands_;
  Contract& contract_;
  Reachability runs_;
  std::map<Id, Term> kept_;
};

}  // namespace

Analysis analyse(Contract& contract) {
  const proofs::Context context;
  Analysis analysis;
  contract.clauses.allow(kWorkForASearch);
  try {
    Demands demands(contract);
    find_conflicts(demands, analysis.conflicts);
    Analyser(demands).find(analysis);
  } catch (const world::Inconclusive& error) {
    analysis.cut_off = error.what();
  }
  return analysis;
}

}  // namespace mondex::contract
