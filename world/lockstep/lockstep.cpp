#include "world/lockstep/lockstep.hpp"

#include <set>
#include <utility>

#include "spec/machines/concrete.hpp"
#include "spec/properties/safety.hpp"
#include "world/lockstep/parts.hpp"
#include "world/lockstep/step_checks.hpp"
#include "world/text/names.hpp"

namespace mondex::world {
namespace {

using spec::Barrier;
using spec::Clear;
using spec::Effect;
using spec::Step;

// The intermediate invariants fail here because the purse does not refine that
// machine. Under `intermediate`, the prover means the machine's own steps.
constexpr const char* kRefinement = "refinement";

spec::Points<> every_point(const World& world) {
  spec::Points<> at;
  for (const auto& [name, purse] : world.purses()) at.mention(name, purse);
  for (const auto& [message, visible] : world.messages()) at.mention(message);
  for (const Message<>& m : world.archive()) {
    at.mention_record(m.name, m.payment);
  }
  for (const auto& [clear, visible] : world.clears())
    at.clears.push_back(clear);
  return at;
}

// The invariants compare the numbers in old payments with a purse's counter
// and with the number in its payment. Only if one of those goes back can a
// step break them at a payment that it did not touch.
bool rewinds(const Purse<>& before, const Purse<>& after) {
  if (after.next_seq < before.next_seq) return true;
  if (spec::idle(after)) return false;
  const bool pays = after.status != Status::epv;
  const bool paid = before.status != Status::epv;
  if (!spec::idle(before) && pays == paid && after.payment == before.payment) {
    return false;
  }
  const Payment<>& p = after.payment;
  return (pays ? p.payer_seq : p.payee_seq) < before.next_seq;
}

}  // namespace

std::vector<std::string> broken_invariants(const World& world) {
  std::set<std::string> broken;
  const auto check = [&](const char* name, bool truth) {
    if (!truth) broken.insert(name);
  };
  spec::for_each_invariant(world, every_point(world), check, check);
  return {broken.begin(), broken.end()};
}

std::vector<std::string> broken_at_first(const spec::Protocol<>& protocol,
                                         const World& world) {
  std::set<std::string> broken;
  spec::for_each_property(protocol, world, every_point(world),
                          [&](const std::string& name, bool truth) {
                            if (!truth) broken.insert("property/init/" + name);
                          });
  return {broken.begin(), broken.end()};
}

Lockstep::Lockstep(const spec::Protocol<>& protocol, World initial,
                   Checks checks)
    : protocol_(protocol),
      world_(std::move(initial)),
      checks_(checks_for(protocol.table, checks, world_.has_thief())),
      sums_(std::make_unique<Sums>()) {
  spec::Totals& totals = sums_->totals;
  for (const auto& entry : world_.purses()) {
    totals.in_purses += entry.second.balance;
  }
  for (const Payment<>& p : world_.payments()) {
    totals = totals + spec::unbounded(spec::share(p, standing_in(world_, p)));
  }
}

Lockstep::Lockstep(const Lockstep& other)
    : protocol_(other.protocol_),
      world_(other.world_),
      checks_(other.checks_),
      sums_(std::make_unique<Sums>(*other.sums_)),
      recent_(other.recent_),
      stranded_(other.stranded_),
      sound_so_far_(other.sound_so_far_) {}

Lockstep::~Lockstep() = default;

Outcome Lockstep::step(const Step<>& step) {
  Outcome outcome{world_.purse(step.actor), perform(protocol_, world_, step)};
  if (outcome.effect.barrier != Barrier::none) return outcome;
  outcome.forged = world_.has_thief() && is_forged(step);
  Reporter report(protocol_.table[step.op].word, outcome.broken);
  const bool all_checks = checks_ == Checks::all;
  const bool changes =
      outcome.effect.accepted() ||
      !spec::identical(outcome.before, outcome.effect.purse) ||
      !spec::refusal_changes_nothing(outcome.before, outcome.effect);
  if (checks_ != Checks::accounting) {
    spec::for_each_step_property(protocol_, world_, step, outcome.effect,
                                 at_level("property", report));
  }
  if (changes) find_touched(outcome.before, outcome.effect, touched_);
  if (changes && checks_ != Checks::safety) account(step, outcome, report);
  if (all_checks) check_step(step, outcome, report);
  if (changes && checks_ == Checks::safety) {
    keep_ledger(step, outcome, report);
    check_recoveries(step.actor, outcome, report);
  } else if (changes) {
    world_.apply(step.actor, outcome.effect);
  }
  if (changes && all_checks) check_state(step.actor, outcome, report);
  if (changes && checks_ != Checks::accounting)
    check_properties(step.actor, report);
  sound_so_far_ = sound_so_far_ && outcome.broken.empty();
  return outcome;
}

bool Lockstep::is_forged(const Step<>& step) const {
  const Message<> taken = protocol_.table.message_needed(step);
  return !spec::is_blank(taken) && !world_.visible(taken);
}

void Lockstep::account(const Step<>& step, Outcome& outcome, Reporter& report) {
  const spec::After after(world_, step.actor, outcome.effect);
  Part was{outcome.before.balance};
  Part is{outcome.effect.purse.balance};
  for (const Payment<>& p : touched_) {
    const spec::StandingChange<> change{p, standing_in(world_, p),
                                        standing_in(after, p)};
    was = was + spec::share(p, change.before);
    is = is + spec::share(p, change.after);
    outcome.credited |= change.arrives() && p.value != 0;
  }
  if (was == is) return;

  const Part change{is.in_purses - was.in_purses,
                    is.in_transit - was.in_transit, is.lost - was.lost};
  const spec::Totals before = sums_->totals;
  sums_->totals = before + spec::unbounded(change);
  const spec::Wide net = change.in_purses + change.in_transit + change.lost;
  outcome.created = static_cast<int>(net > 0) - static_cast<int>(net < 0);
  outcome.lost_value = change.lost > 0;
  if (net != 0) {
    for (const Payment<>& p : touched_)
      outcome.harmed.push_back(
          {p, standing_in(world_, p), standing_in(after, p)});
  }
  if (checks_ != Checks::accounting || net != 0) {
    spec::abstract::correct(before, sums_->totals, at_level("totals", report));
  }
}

void Lockstep::check_step(const Step<>& step, const Outcome& outcome,
                          Reporter& report) const {
  const spec::Operation& row = protocol_.table[step.op];
  if (spec::has_postconditions(row)) {
    spec::does_as_asked(outcome.before, step, outcome.effect,
                        at_level("purse", report));
  } else {
    report("concrete", "refusal-changes-nothing",
           spec::refusal_changes_nothing(outcome.before, outcome.effect));
  }
  if (outcome.effect.accepted()) {
    const spec::After after(world_, step.actor, outcome.effect);
    check_refinements(world_, after, step, row, touched_, report);
  }
}

void Lockstep::check_state(Native::Name actor, const Outcome& outcome,
                           Reporter& report) {
  if (sound_so_far_ && rewinds(outcome.before, outcome.effect.purse)) {
    points_ = every_point(world_);
  } else {
    find_points(actor, outcome.effect);
  }
  spec::for_each_invariant(world_, points_, at_level("concrete", report),
                           at_level(kRefinement, report));
}

// A variant's property may be about anything, so it is checked at the payments
// of the recent past and not only at those that this step touched.
void Lockstep::check_properties(Native::Name actor, Reporter& report) {
  constexpr std::size_t kRecent = 64;
  if (protocol_.properties.empty()) return;
  for (const Payment<>& p : touched_) {
    std::erase(recent_, p);
    recent_.push_back(p);
    if (recent_.size() > kRecent) recent_.erase(recent_.begin());
  }
  points_.reset();
  points_.payments = recent_;
  points_.names.push_back(actor);
  points_.mention_own(protocol_.table, world_.purse(actor));
  for (const Payment<>& p : recent_) {
    for (const Native::Name n : {p.payer, p.payee}) {
      if (std::ranges::count(points_.names, n) == 0) points_.names.push_back(n);
    }
  }
  if (!protocol_.properties.of_pairs.empty()) points_.pair_with(touched_);
  spec::for_each_property(protocol_, world_, points_,
                          at_level("property", report));
}

void Lockstep::find_points(Native::Name actor, const Effect<>& effect) {
  spec::Points<>& at = points_;
  at.reset();
  at.names.push_back(actor);
  for (const Payment<>& p : touched_) {
    at.mention_record(actor, p);
    // A purse's invariants speak of the messages about its payment.
    for (const Native::Name n : {p.payer, p.payee}) {
      if (n != actor && world_.purse(n).payment == p) at.names.push_back(n);
    }
  }
  for (const Message<>* m : {&effect.sent, &effect.hidden}) {
    if (!spec::is_blank(*m)) at.mention(*m);
  }
  for (const Clear<>* c : {&effect.authorised, &effect.hidden_clear}) {
    if (!spec::is_blank(*c)) at.clears.push_back(*c);
  }
}

std::string Lockstep::sum() const {
  const spec::Totals& totals = sums_->totals;
  return decltype(totals.lost)(totals.in_purses + totals.in_transit +
                               totals.lost)
      .str();
}

TotalsText Lockstep::totals() const {
  const spec::Totals& totals = sums_->totals;
  return {totals.in_purses.str(), totals.in_transit.str(), totals.lost.str()};
}

}  // namespace mondex::world
