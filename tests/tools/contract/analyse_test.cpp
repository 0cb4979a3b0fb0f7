// The analysis against a search that lists every step and every state.
#include "tools/contract/analysis/analyse.hpp"

#include <fmt/ranges.h>

#include <deque>

#include "tests/support/catch.hpp"
#include "tests/support/formulas.hpp"
#include "tests/support/property.hpp"
#include "tools/contract/monitor/log_monitor.hpp"

namespace mondex::contract {
namespace {

using contract::Lines;
using namespace test::formulas;
using Tuple = std::vector<Clause>;

class BruteForce {
 public:
  explicit BruteForce(Contract& contract) : contract_(contract) {
    const Mentions mentions = contract.mentions(contract.initial_clauses());
    for (const auto& [action, most] : mentions.actions) add_steps(action, most);
    permissions_ = mentions.questions;
    for (const Step& step : steps_) {
      for (std::set<Id> more : std::set(offers_)) {
        more.merge(granted_by(step));
        offers_.insert(more);
      }
    }
  }

  [[nodiscard]] Tuple clauses(const Lines& names) const {
    Tuple tuple;
    for (const std::string& name : names) {
      tuple.push_back(
          contract_.items[contract_.names.find(name).value_or(0)].clause);
    }
    return tuple;
  }

  /// The length of a shortest run that keeps some clauses and fails another.
  std::optional<std::size_t> keeps(const Lines& kept,
                                   const Lines& failed = {}) {
    Tuple first = clauses(kept);
    std::ranges::copy(clauses(failed), std::back_inserter(first));
    return shortest(first, offers_, [&](const Tuple& tuple, const Moment& now) {
      for (std::size_t i = 0; i < tuple.size(); ++i) {
        if (contract_.clauses.can_end(tuple[i], now) != (i < kept.size()))
          return false;
      }
      return true;
    });
  }

  std::optional<std::size_t> first_conflict() {
    return shortest(clauses(contract_.names.list()), {permissions_},
                    [&](const Tuple& tuple, const Moment& now) {
                      return conflict(tuple, now.props);
                    });
  }

  /// Do just these clauses conflict where the analysis says that some do?
  bool conflict_at(const contract::Conflict& found, const Lines& names) {
    Tuple tuple = clauses(names);
    for (const std::string& line : found.steps) {
      const bool t = line.starts_with("t? ");
      const Step step = contract::read_step(contract_, line.substr(t ? 3 : 0),
                                            world::LineReader("", ""));
      tuple = after(tuple, {t ? 1U : 0U}, step);
    }
    return conflict(tuple, found.when.empty() ? 0 : 1);
  }

 private:
  using Goal = std::function<bool(const Tuple&, const Moment&)>;

  void add_steps(Id action, std::size_t most) {
    for (Step step : std::vector(steps_)) {
      for (std::size_t n = 0; n < most; ++n) {
        step.push_back(action);
        if (contract_.allows(step)) steps_.push_back(step);
      }
    }
  }

  std::set<Id> granted_by(const Step& step) {
    std::set<Id> granted = permissions_;
    std::erase_if(granted, [&](Id id) {
      return !contract_.clauses.matches(contract_.clauses.atom(id).guard(),
                                        step);
    });
    return granted;
  }

  Tuple after(Tuple tuple, const Moment& now, const Step& step) {
    for (Clause& each : tuple) each = contract_.clauses.after(each, now, step);
    return tuple;
  }

  bool conflict(const Tuple& tuple, Props props) {
    if (std::ranges::count(tuple, kFalse) != 0) return false;
    Moment now{.props = props, .reparations = false};
    const auto is_clean = [&](const Step& step) {
      return std::ranges::count(after(tuple, now, step), kFalse) == 0;
    };
    std::set<Id> permitted;
    for (const Step& step : steps_) {
      if (is_clean(step)) permitted.merge(granted_by(step));
    }
    now.possible = [&](Id id) { return permitted.contains(id); };
    return std::ranges::none_of(steps_, is_clean);
  }

  std::optional<std::size_t> shortest(const Tuple& first,
                                      const std::set<std::set<Id>>& offers,
                                      const Goal& is_goal) {
    std::map<Tuple, std::size_t> depths{{first, 0}};
    for (std::deque<Tuple> todo{first}; !todo.empty(); todo.pop_front()) {
      const std::size_t depth = depths[todo[0]];
      for (const Props props : {0U, 1U}) {
        for (const std::set<Id>& offer : offers) {
          const Moment now{props, [&](Id id) { return offer.contains(id); }};
          if (is_goal(todo[0], now)) return depth;
          for (const Step& step : steps_) {
            if (!std::ranges::includes(offer, granted_by(step))) continue;
            const Tuple next = after(todo[0], now, step);
            if (depths.emplace(next, depth + 1).second) todo.push_back(next);
          }
        }
      }
    }
    return std::nullopt;
  }

  Contract& contract_;
  std::vector<Step> steps_{Step{}};
  std::set<Id> permissions_;
  /// Each set of permissions that some model grants.
  std::set<std::set<Id>> offers_{std::set<Id>{}};
};

std::string any_rules() {
  std::string rules = kDeclarations + pick({"", "", "exclusive a b;"});
  for (int i = 2 + below(3); i > 0; --i) {
    rules += "r" + std::to_string(i) + ": " +
             pick({"", "", "always ", "[a] ", "always [b] ", "always [t?] "});
    rules += below(5) == 0 ? pick({"", "O(c) or "}) + "P(" +
                                 text(any_guard(below(2))) + ");"
                           : "(" + text(any_clause(1 + below(2))) + ");";
  }
  return rules;
}

Lines without(Lines names, const std::string& name) {
  std::erase(names, name);
  return names;
}

void check_conflicts(const contract::Analysis& analysis, BruteForce& truth) {
  const auto first = truth.first_conflict();
  RC_ASSERT(first.has_value() == !analysis.conflicts.empty());
  if (first) RC_ASSERT(analysis.conflicts[0].steps.size() == *first);
  for (const contract::Conflict& each : analysis.conflicts) {
    RC_ASSERT(truth.conflict_at(each, each.clauses));
    for (const std::string& name : each.clauses)
      RC_ASSERT(!truth.conflict_at(each, without(each.clauses, name)));
  }
}

/// Returns the other clauses.
Lines check_impossible(const contract::Analysis& analysis, BruteForce& truth,
                       Lines rest) {
  for (const Lines& set : analysis.impossible) {
    RC_ASSERT(!truth.keeps(set).has_value());
    for (const std::string& name : set) {
      RC_ASSERT(truth.keeps(without(set, name)).has_value());
      std::erase(rest, name);
    }
  }
  RC_ASSERT(truth.keeps(rest).has_value());
  return rest;
}

/// What the monitor finds wrong with a log.
Lines failures(Contract& contract, const Lines& log) {
  Lines names;
  const std::string text = fmt::to_string(fmt::join(log, "\n"));
  for (const contract::Finding& finding :
       contract::audit_log(contract, Enforcement::history, text, "").findings) {
    if (finding.kind != contract::Finding::Kind::unmet) names.emplace_back();
    names.push_back(finding.what);
  }
  return names;
}

void check_need(const contract::Need& need, BruteForce& truth,
                Contract& contract) {
  const Lines clause{need.clause};
  if (need.superfluous) {
    RC_ASSERT(!truth.keeps(need.beside, clause).has_value());
    for (const std::string& name : need.beside)
      RC_ASSERT(truth.keeps(without(need.beside, name), clause).has_value());
    return;
  }
  const Lines failed = without(failures(contract, need.steps), "");
  RC_ASSERT(failed == clause || (failed.empty() && !need.denials.empty()));
}

TEST_CASE("the analysis agrees with brute force, and its witnesses replay") {
  std::map<std::string, int> seen;
  test::check_property(3, [&] {
    const std::string rules = any_rules();
    RC_LOG() << rules << '\n';
    Contract contract = parse_contract(rules);
    const contract::Analysis analysis = contract::analyse(contract);
    RC_ASSERT(analysis.cut_off.empty());
    BruteForce truth(contract);
    check_conflicts(analysis, truth);
    for (const contract::Conflict& each : analysis.conflicts) {
      // An empty name stands for a violation, which must not come earlier.
      RC_ASSERT(std::ranges::count(failures(contract, each.steps), "") == 0);
    }
    const Lines rest = check_impossible(analysis, truth, contract.names.list());
    for (const std::string& name : rest) {
      const auto need =
          std::ranges::find(analysis.needs, name, &contract::Need::clause);
      const bool listed = need != analysis.needs.end();
      RC_ASSERT(listed || !analysis.impossible.empty());
      RC_ASSERT(truth.keeps(without(rest, name), {name}).has_value() ==
                (!listed || !need->superfluous));
      if (!listed) continue;
      check_need(*need, truth, contract);
      ++seen[need->superfluous ? "superfluous" : "needed"];
      seen["denial"] += need->denials.empty() ? 0 : 1;
    }
    seen["conflict"] += analysis.conflicts.empty() ? 0 : 1;
    seen["impossible"] += analysis.impossible.empty() ? 0 : 1;
  });
  for (const char* kind :
       {"conflict", "impossible", "superfluous", "needed", "denial"}) {
    CAPTURE(kind);
    CHECK(seen[kind] >= 20);
  }
}

}  // namespace
}  // namespace mondex::contract
