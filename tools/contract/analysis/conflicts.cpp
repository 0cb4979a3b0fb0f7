// Call a step clean if it breaches no clause, even one with a reparation.
// Clauses conflict if no step is clean, where a permission holds only if some
// step that it matches breaches nothing else.
//
// "No step" is too much to ask Z3 at once. So it is asked for a run after which
// none of the steps found so far is clean, and then for a step that is.
#include "tools/contract/analysis/conflicts.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

namespace mondex::contract {
namespace {

/// A part that some step breaches.
struct Strict : Demands::Part {
  std::vector<Case> breaches;
  std::set<Id> actions;  ///< that decide whether a step does
  std::set<Id> props;
};

class ConflictFinder {
 public:
  explicit ConflictFinder(Demands& demands)
      : demands_(demands),
        inputs_(demands.inputs()),
        contract_(inputs_.contract()) {
    for (const Demands::Part& part : demands.parts()) add(part);
    form_groups();
    describe_clean_step();
  }

  void find(std::vector<Conflict>& conflicts) {
    Reachability runs(demands_.system(Permissions::all));
    // The goal only ever narrows, so no run is shorter than the one before.
    for (auto run = runs.run_to(goal()); run;
         run = runs.run_to(goal(), run->size() - 1)) {
      const Values& end = run->back();
      if (has_clean_step(demanded_at(end), end)) {
        rule_out_clean_step(end);
        continue;
      }
      const Conflict found{names_of(contract_, rule_out_conflict(end)),
                           inputs_.log_of(*run),
                           contract_.text(inputs_.props_in(end))};
      if (std::ranges::count(conflicts, found.clauses, &Conflict::clauses) == 0)
        conflicts.push_back(found);
    }
  }

 private:
  /// Some numbers of `strict_`.
  using Some = std::vector<Id>;

  /// Parts that share no action with any other group.
  struct Group {
    Some parts;
    /// Each says that one step, which was clean elsewhere, is not clean here.
    std::vector<Term> unclean;
  };

  void add(const Demands::Part& part) {
    // A run that has already broken a clause is not followed.
    if (part.clause == kFalse) {
      wanted_.push_back(term::negation(part.demanded));
      return;
    }
    Strict strict{part, inputs_.cases_of([&](Moment now, const auto& step) {
                    now.reparations = false;
                    return contract_.clauses.after(part.clause, now, step);
                  })};
    std::erase_if(strict.breaches,
                  [](const Case& each) { return each.result != kFalse; });
    for (const Case& each : strict.breaches) note_reads(each, strict);
    if (!strict.breaches.empty()) strict_.push_back(std::move(strict));
  }

  void note_reads(const Case& breach, Strict& strict) const {
    for (const auto& [letter, answer] : breach.letters) {
      if (letter.is_test()) {
        strict.props.insert(letter.id);
      } else {
        note_actions(letter.id, strict.actions);
      }
    }
    for (const auto& [id, answer] : breach.possible) {
      const Atom& atom = contract_.clauses.atom(id);
      if (atom.kind == Atom::Kind::permitted)
        note_actions(atom.guard(), strict.actions);
    }
  }

  void note_actions(Id guard, std::set<Id>& actions) const {
    const auto& [needs, unless] = contract_.clauses.guard(guard);
    actions.insert(needs.begin(), needs.end());
    for (const Id other : unless) note_actions(other, actions);
  }

  /// A clean step can be put together from one for each group. So the steps
  /// that are needed add up over the groups, where they would multiply.
  void form_groups() {
    const std::size_t parts = strict_.size();
    boost::disjoint_sets_with_storage<> linked(parts +
                                               contract_.actions.list().size());
    for (const std::set<Id>& list : contract_.exclusive) {
      for (const Id action : list)
        linked.union_set(parts + *list.begin(), parts + action);
    }
    for (std::size_t i = 0; i < parts; ++i) {
      for (const Id action : strict_[i].actions)
        linked.union_set(i, parts + action);
    }
    std::map<std::size_t, Group> groups;
    for (Id i = 0; i < parts; ++i)
      groups[linked.find_set(std::size_t{i})].parts.push_back(i);
    for (auto& entry : groups) groups_.push_back(std::move(entry.second));
  }

  [[nodiscard]] Term breaches(const Some& parts, const Input& input) const {
    std::vector<Term> some;
    for (const Id i : parts) {
      some.push_back(term::conjunction(std::array{
          strict_[i].demanded, inputs_.is_among(strict_[i].breaches, input)}));
    }
    return term::disjunction(some);
  }

  void require_clean(Term when, const Input& step) {
    solver_.assume(inputs_.is_step(step));
    for (const Group& group : groups_) {
      solver_.assume(
          term::implication(when, term::negation(breaches(group.parts, step))));
    }
  }

  void describe_clean_step() {
    require_clean(term::truth(true), inputs_.now());
    for (const auto& [id, holds] : inputs_.now().possible) {
      const Atom& atom = contract_.clauses.atom(id);
      if (atom.kind != Atom::Kind::permitted) continue;
      Input& step = permitted_steps_[id] = inputs_.another_step();
      for (auto& entry : step.possible) entry.second = term::truth(true);
      require_clean(holds, step);
      solver_.assume(
          term::implication(holds, inputs_.matches(atom.guard(), step)));
    }
  }

  [[nodiscard]] Term goal() const {
    std::vector<Term> some;
    some.reserve(groups_.size());
    for (const Group& group : groups_)
      some.push_back(term::conjunction(group.unclean));
    return term::conjunction(
        std::array{term::conjunction(wanted_), term::disjunction(some)});
  }

  [[nodiscard]] Some demanded_at(const Values& end) const {
    Some parts;
    for (Id i = 0; i < strict_.size(); ++i) {
      if (end.contains(strict_[i].demanded)) parts.push_back(i);
    }
    return parts;
  }

  bool has_clean_step(const Some& parts, const Values& end) {
    std::vector<Term> given;
    for (const Id i : parts) given.push_back(strict_[i].demanded);
    for (const auto& [prop, symbol] : inputs_.now().props)
      given.push_back(term::signed_as(end.contains(symbol), symbol));
    return solver_.can_be(given);
  }

  [[nodiscard]] Input found_step(Input step) const {
    for (auto& entry : step.has)
      entry.second = term::truth(solver_.holds(entry.second));
    for (auto& entry : step.possible) entry.second = term::truth(true);
    return step;
  }

  void rule_out_clean_step(const Values& end) {
    // A step that keeps more parts than it must rules out more runs.
    Some kept = demanded_at(end);
    for (Id i = 0; i < strict_.size(); ++i) {
      if (end.contains(strict_[i].demanded)) continue;
      kept.push_back(i);
      if (!has_clean_step(kept, end)) kept.pop_back();
    }
    // The solver still has its last solution, which is a step that keeps them.
    for (Group& group : groups_) {
      Input step = found_step(inputs_.now());
      for (const auto& [id, other] : permitted_steps_) {
        step.possible[id] =
            solver_.holds(inputs_.now().possible.at(id))
                ? term::negation(breaches(group.parts, found_step(other)))
                : term::truth(false);
      }
      const Term unclean = breaches(group.parts, step);
      if (std::ranges::count(group.unclean, unclean) == 0)
        group.unclean.push_back(unclean);
    }
  }

  /// Returns a least set of the clauses that conflict there.
  std::vector<Id> rule_out_conflict(const Values& end) {
    const auto parts_of = [&](const std::vector<Id>& items) {
      Some parts = demanded_at(end);
      std::erase_if(parts, [&](Id i) {
        return !std::ranges::binary_search(items, strict_[i].item);
      });
      return parts;
    };
    const auto conflict = [&](const Some& parts) {
      return !has_clean_step(parts, end);
    };
    std::vector<Id> items = least_of(demands_.items(), [&](const auto& some) {
      return conflict(parts_of(some));
    });
    std::vector<Term> same;
    for (const Id i : least_of(parts_of(items), conflict)) {
      same.push_back(strict_[i].demanded);
      for (const Id prop : strict_[i].props) {
        const Term symbol = inputs_.now().props.at(prop);
        same.push_back(term::signed_as(end.contains(symbol), symbol));
      }
    }
    wanted_.push_back(term::negation(term::conjunction(same)));
    return items;
  }

  Demands& demands_;
  Inputs& inputs_;
  Contract& contract_;
  std::vector<Strict> strict_;
  std::vector<Group> groups_;
  std::vector<Term> wanted_;  ///< of the end of a run that is worth a look
  /// It finds a clean step, and for each permission the step that grants it.
  SatSolver solver_;
  std::map<Id, Input> permitted_steps_;
};

}  // namespace

void find_conflicts(Demands& demands, std::vector<Conflict>& conflicts) {
  ConflictFinder(demands).find(conflicts);
}

}  // namespace mondex::contract
