// How a Lockstep keeps the ledger, in a run that checks safety.
#include "world/errors.hpp"
#include "world/lockstep/parts.hpp"
#include "world/lockstep/recovery.hpp"

namespace mondex::world {

// An open payment counts as in transit until both its purses have logged it.
Part Lockstep::share_in_ledger() const {
  Part sum;
  for (const Payment<>& p : touched_) {
    const spec::Wide owed =
        spec::wide(p.value) * std::ranges::count(world_.open_payments(), p);
    if (owed != 0)
      (standing_in(world_, p).lost() ? sum.lost : sum.in_transit) += owed;
  }
  return sum;
}

// What has been repaid counts as lost, since it is on no card.
void Lockstep::keep_ledger(const spec::Step<>& step, Outcome& outcome,
                           Reporter& report) {
  outcome.entry = spec::entry_for(protocol_.table, world_, outcome.before, step,
                                  outcome.effect);
  const spec::Entry<>& entry = outcome.entry;
  for (const Payment<>& p : spec::payments_met(protocol_.table, outcome.before,
                                               step, outcome.effect)) {
    if (p != Payment<>{} && std::ranges::count(touched_, p) == 0)
      touched_.push_back(p);
  }
  const Part was = share_in_ledger();
  world_.apply(step.actor, outcome.effect);
  world_.enter(entry);
  const Part is = share_in_ledger();
  const spec::Wide repaid = entry.repays ? entry.payment.value : 0;
  const Part change{
      spec::Wide{outcome.effect.purse.balance} - outcome.before.balance,
      is.in_transit - was.in_transit, is.lost - was.lost + repaid};
  if (!(change == Part{}))
    sums_->totals = sums_->totals + spec::unbounded(change);
  outcome.lost_value = change.lost > 0;
  outcome.credited =
      entry.closes && !entry.repays && entry.payment.payee == step.actor;

  if (!entry.excused)
    check_creation(change.in_purses + repaid, outcome, report);
  if (protocol_.checks(spec::kAsAsked))
    report("safety", spec::kAsAsked, entry.as_asked);
}

void Lockstep::check_creation(spec::Wide paid_out, Outcome& outcome,
                              Reporter& report) {
  const spec::Entry<>& entry = outcome.entry;
  if (paid_out != 0) sums_->excess += paid_out;
  const bool creates = paid_out > 0 && sums_->excess > 0;
  if (!protocol_.checks(spec::kNoCreation)) return;
  outcome.created = creates ? 1 : -static_cast<int>(entry.burns);
  if (creates) outcome.excess = sums_->excess.str();
  report("safety", spec::kNoCreation,
         outcome.created == 0 && !entry.misdirects);
}

// Only a change to one of its two purses can strand a payment.
void Lockstep::check_recoveries(Native::Name actor, Outcome& outcome,
                                Reporter& report) {
  if (!protocol_.checks(spec::kRecoverable) ||
      spec::identical(outcome.before, outcome.effect.purse))
    return;
  for (const Payment<>& p : world_.open_payments()) {
    if ((p.payer != actor && p.payee != actor) ||
        std::ranges::count(stranded_, p) != 0)
      continue;
    try {
      if (!is_stranded(protocol_, world_, p,
                       std::ranges::count(world_.open_payments(), p),
                       can_be_closed))
        continue;
    } catch (const Inconclusive&) {
      outcome.undecided = stranded_.emplace_back(p);
      continue;
    }
    outcome.stranded = stranded_.emplace_back(p);
    report("safety", spec::kRecoverable, false);
  }
}

}  // namespace mondex::world
