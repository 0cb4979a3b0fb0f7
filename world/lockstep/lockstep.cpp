#include "world/lockstep/lockstep.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "spec/machines/totals.hpp"
#include "world/lockstep/step_checks.hpp"
#include "world/machine/concrete.hpp"
#include "world/text/names.hpp"

namespace mondex::world {
namespace {

using Part = spec::abstract::Totals<spec::Wide>;

// The intermediate invariants fail here because the purse does not refine that
// machine. Under `intermediate`, the prover means the machine's own steps.
constexpr const char* kRefinement = "refinement";

Part share_of(const auto& world, const Payment<>& p) {
  return spec::share(p, spec::standing(spec::AsIntermediate(world), p));
}

void check_payment(const World& world, const Payment<>& p, auto& report) {
  spec::payment_invariants(world, p, at_level("concrete", report));
  spec::intermediate::payment_invariants(spec::AsIntermediate(world), p,
                                         at_level(kRefinement, report));
}

void check_purse(const World& world, Native::Name n, auto& report) {
  spec::purse_invariants(world, n, at_level("concrete", report));
  spec::intermediate::purse_invariants(spec::AsIntermediate(world), n,
                                       at_level(kRefinement, report));
}

void check_message(const World& world, const Message<>& m, auto&& check) {
  spec::message_invariants(world, m, check);
  if (m.kind == Kind::result) {
    spec::record_invariants(world, m.name, m.payment, check);
  }
}

void check_everywhere(const World& world, auto&& report) {
  const auto check = at_level("concrete", report);
  for (const auto& [name, purse] : world.purses()) {
    check_purse(world, name, report);
    for (const Payment<>& p : records(purse.log)) {
      spec::record_invariants(world, name, p, check);
    }
  }
  for (const Payment<>& p : world.payments()) check_payment(world, p, report);
  for (const auto& entry : world.messages()) {
    check_message(world, entry.first, check);
  }
  for (const Message<>& m : world.archive()) check_message(world, m, check);
  for (const auto& entry : world.clears()) {
    spec::clear_invariants(world, entry.first, check);
  }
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
  check_everywhere(world, [&](const char*, const char* name, bool truth) {
    if (!truth) broken.insert(name);
  });
  return {broken.begin(), broken.end()};
}

struct Lockstep::Sums {
  spec::Totals totals;
};

class Lockstep::Reporter {
 public:
  Reporter(Op op, std::vector<std::string>& broken)
      : op_(op), broken_(broken) {}

  void operator()(const char* level, const char* name, bool truth) {
    if (!truth) [[unlikely]]
      add(level, name);
  }

 private:
  void add(const char* level, const char* name) {
    std::string full = fmt::format("{}/{}/{}", level, word(op_), name);
    if (std::ranges::count(broken_, full) == 0) {
      broken_.push_back(std::move(full));
    }
  }

  Op op_;
  std::vector<std::string>& broken_;
};

Lockstep::Lockstep(const Rules<>& rules, World initial, Checks checks)
    : rules_(rules),
      world_(std::move(initial)),
      checks_(checks),
      sums_(std::make_unique<Sums>()) {
  spec::Totals& totals = sums_->totals;
  for (const auto& entry : world_.purses()) {
    totals.in_purses += entry.second.balance;
  }
  for (const Payment<>& p : world_.payments()) {
    totals = totals + spec::unbounded(share_of(world_, p));
  }
}

Lockstep::~Lockstep() = default;

Outcome Lockstep::step(const Step<>& step) {
  Outcome outcome{world_.purse(step.actor), perform(rules_, world_, step)};
  if (outcome.effect.barrier != Barrier::none) return outcome;
  Reporter report(step.op, outcome.broken);
  const bool all_checks = checks_ == Checks::all;
  const bool changes =
      outcome.effect.accepted() ||
      !spec::refusal_changes_nothing(outcome.before, outcome.effect);
  if (changes) {
    find_touched(outcome.before, outcome.effect, touched_);
    account(step, outcome, report);
  }
  if (all_checks) check_step(step, outcome, report);
  if (changes) world_.apply(step.actor, outcome.effect);
  if (changes && all_checks) check_state(step.actor, outcome, report);
  sound_so_far_ = sound_so_far_ && outcome.broken.empty();
  return outcome;
}

void Lockstep::account(const Step<>& step, Outcome& outcome, Reporter& report) {
  const spec::After after(world_, step.actor, outcome.effect);
  Part was{outcome.before.balance};
  Part is{outcome.effect.purse.balance};
  for (const Payment<>& p : touched_) {
    was = was + share_of(world_, p);
    is = is + share_of(after, p);
  }
  if (was == is) return;

  const Part change{is.in_purses - was.in_purses,
                    is.in_transit - was.in_transit, is.lost - was.lost};
  const spec::Totals before = sums_->totals;
  sums_->totals = before + spec::unbounded(change);
  const spec::Wide net = change.in_purses + change.in_transit + change.lost;
  outcome.created = static_cast<int>(net > 0) - static_cast<int>(net < 0);
  outcome.lost_value = change.lost > 0;
  if (checks_ == Checks::all || net != 0) {
    spec::abstract::correct(before, sums_->totals, at_level("totals", report));
  }
}

void Lockstep::check_step(const Step<>& step, const Outcome& outcome,
                          Reporter& report) const {
  if (spec::is_purse_op(step.op)) {
    spec::does_as_asked(outcome.before, step, outcome.effect,
                        at_level("purse", report));
  }
  if (outcome.effect.accepted()) {
    const spec::After after(world_, step.actor, outcome.effect);
    check_refinements(world_, after, step, touched_, report);
  }
}

void Lockstep::check_state(Native::Name actor, const Outcome& outcome,
                           Reporter& report) const {
  const auto check = at_level("concrete", report);
  const Effect<>& effect = outcome.effect;
  if (sound_so_far_ && rewinds(outcome.before, effect.purse)) {
    check_everywhere(world_, report);
    return;
  }
  check_purse(world_, actor, report);
  for (const Payment<>& p : touched_) {
    check_payment(world_, p, report);
    spec::record_invariants(world_, actor, p, check);
    // A purse's invariants speak of the messages about its payment.
    for (const Native::Name n : {p.payer, p.payee}) {
      if (n != actor && world_.purse(n).payment == p) {
        check_purse(world_, n, report);
      }
    }
  }
  for (const Message<>* m : {&effect.sent, &effect.hidden}) {
    if (!spec::is_blank(*m)) check_message(world_, *m, check);
  }
  for (const Clear<>* c : {&effect.authorised, &effect.hidden_clear}) {
    if (!spec::is_blank(*c)) spec::clear_invariants(world_, *c, check);
  }
}

TotalsText Lockstep::totals() const {
  const spec::Totals& totals = sums_->totals;
  return {totals.in_purses.str(), totals.in_transit.str(), totals.lost.str()};
}

}  // namespace mondex::world
