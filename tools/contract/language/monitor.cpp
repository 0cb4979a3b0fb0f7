#include "tools/contract/language/monitor.hpp"

#include <algorithm>

#include "tools/contract/language/writer.hpp"

namespace mondex::contract {
namespace {

/// The allowance is renewed at each step, so that a log may be of any length.
constexpr std::uint64_t kWorkForAStep = 20'000'000;

}  // namespace

Monitor::Monitor(Contract& contract, Enforcement enforcement)
    : contract_(&contract),
      rights_(contract, enforcement),
      lives_(contract.items.size(), Life::pending) {
  for (Id id = 0; id < contract.items.size(); ++id) {
    if (!contract.items[id].pending) start(id);
  }
}

void Monitor::start(Id item) {
  lives_[item] = Life::active;
  switch (contract_->items[item].kind) {
    case Item::Kind::clause:
      contract_->clauses.allow(kWorkForAStep);
      residuals_[item] =
          contract_->clauses.with_standing_rules(contract_->items[item].clause);
      break;
    case Item::Kind::right: rights_.grant(item); break;
    case Item::Kind::duty: duties_.push_back(item);
  }
}

Monitor::Result Monitor::step(const Step& step, Props props) {
  Result result{.changed = rights_.needed_for(step)};
  if (result.changed && !rights_.pay(step)) return {"no right is left for it"};
  for (const Id action : step) {
    const auto oldest = std::ranges::find_if(duties_, [&](Id duty) {
      return contract_->items[duty].actions.contains(action);
    });
    if (oldest == duties_.end()) continue;
    duties_.erase(oldest);
    result.changed = true;
  }
  contract_->clauses.allow(kWorkForAStep);
  for (auto& [item, residual] : residuals_) {
    const Clause next = contract_->clauses.after(residual, {props}, step);
    result.changed |= next != residual;
    residual = next;
  }
  result.violated = take_violations();
  return result;
}

std::vector<std::string> Monitor::take_violations() {
  std::vector<std::string> names;
  std::erase_if(residuals_, [&](const auto& entry) {
    if (entry.second == kFalse) names.push_back(contract_->names[entry.first]);
    return entry.second == kFalse;
  });
  return names;
}

bool Monitor::has_power(std::string_view action) const {
  const std::optional<Id> id = contract_->actions.find(action);
  if (!id) return false;
  Clauses& make = contract_->clauses;
  const auto in_force = [&](Clause clause) {
    for (Id item = 0; item < lives_.size(); ++item) {
      if (lives_[item] == Life::active &&
          contract_->items[item].clause == clause)
        return true;
    }
    return false;
  };
  make.allow(kWorkForAStep);
  return in_force(make.always(make.permitted(make.action(*id)))) &&
         !in_force(make.always(make.forbidden(make.action(*id), kFalse)));
}

Monitor::Result Monitor::change(std::string_view action, Change change) {
  if (!has_power(action)) return {"no rule in force gives that power"};
  const auto [verb, item] = change;
  const auto require = [&, name = contract_->names[change.item]](
                           bool needed, const char* otherwise) {
    if (!needed) throw Error("'" + name + "' " + otherwise);
  };
  if (verb == Change::Verb::enact) {
    require(lives_[item] == Life::pending,
            "has been in force before, so it cannot be enacted");
    start(item);
  } else if (verb == Change::Verb::cancel) {
    require(lives_[item] == Life::active, "is not in force");
    lives_[item] = Life::ended;
    residuals_.erase(item);
    rights_.cancel(item);
    std::erase(duties_, item);
  } else {
    require(lives_[item] == Life::active, "is not in force");
    require(contract_->items[item].kind == Item::Kind::clause,
            "is no clause, so it cannot be withdrawn");
    require(!contract_->clauses.has_outer_star(contract_->items[item].clause),
            "repeats by a star, so it is unclear what a withdrawal ends; "
            "write it with 'always'");
    lives_[item] = Life::ended;
    if (residuals_.contains(item))
      residuals_[item] = contract_->clauses.spillover(residuals_[item]);
  }
  return {.violated = take_violations(), .changed = true};
}

std::vector<std::string> Monitor::unmet(Props props) const {
  std::vector<std::string> names;
  contract_->clauses.allow(kWorkForAStep);
  for (const auto& [item, residual] : residuals_) {
    if (!contract_->clauses.can_end(residual, {props}))
      names.push_back(contract_->names[item]);
  }
  for (const Id duty : duties_) names.push_back(contract_->names[duty]);
  return names;
}

/// A contract's text does not say what has been set off or ended. So this
/// rewords the clauses that a later change would otherwise treat differently.
void Monitor::prepare_for_changes(std::vector<Item>& items) const {
  Clauses& make = contract_->clauses;
  for (Id action = 0; action < contract_->actions.list().size(); ++action) {
    const auto change = contract_->change(contract_->actions[action]);
    if (!change) continue;
    Clause& changed = items[change->item].clause;
    if (change->verb == Change::Verb::withdraw &&
        lives_[change->item] == Life::active)
      changed = make.with_spillover_inside(changed);
    const Clause permitted = make.permitted(make.action(action));
    const Clause power = make.always(permitted);
    const Clause standing_power = make.with_standing_rules(power);
    for (Item& item : items) {
      if (item.clause != power && item.clause != standing_power) continue;
      // A clause that has only come to look like a power must not give one.
      if (!item.power) item.clause = make.both(item.clause, permitted);
      if (lives_[change->item] == Life::ended) item.clause = kTrue;
    }
  }
}

std::string Monitor::left() const {
  std::vector<Item> items = contract_->items;
  std::map<Id, std::uint32_t> uses = rights_.uses_left();
  for (Id id = 0; id < items.size(); ++id) {
    Item& item = items[id];
    if (lives_[id] == Life::pending) continue;
    item.pending = false;
    if (item.kind == Item::Kind::right) {
      item.uses = uses[id];
    } else if (item.kind == Item::Kind::duty) {
      if (std::ranges::count(duties_, id) == 0) item = {};
    } else if (residuals_.contains(id)) {
      item.clause = residuals_.at(id);
    } else {
      item.clause = lives_[id] == Life::active ? kFalse : kTrue;
    }
  }
  contract_->clauses.allow(kWorkForAStep);
  prepare_for_changes(items);
  return (rights_.has_other_ways()
              ? "# Other rights could have paid, and would leave other uses.\n"
              : "") +
         write_contract(*contract_, items);
}

}  // namespace mondex::contract
