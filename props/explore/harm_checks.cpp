#include "props/explore/harm_checks.hpp"

#include "props/explore/concrete_checks.hpp"
#include "spec/properties/safety.hpp"

namespace mondex::props {
namespace {

/// A check of two purses' local states is seldom repeated if they are the
/// world.
int memo_bits(std::uint32_t purses, world::Checks checks) {
  return checks == world::Checks::safety && purses > 2 ? 18 : 10;
}

}  // namespace

HarmChecks::HarmChecks(const spec::Protocol<>& protocol, spec::Wide issued,
                       world::Checks checks, LocalStates& locals,
                       const bool& in_full)
    : protocol_(protocol),
      issued_(issued),
      keeps_ledger_(checks == world::Checks::safety),
      checks_creation_(protocol.checks(spec::kNoCreation)),
      checks_recovery_(protocol.checks(spec::kRecoverable)),
      locals_(locals),
      passed_(memo_bits(locals.purses(), checks)),
      in_full_(in_full) {}

/// The bits of a state that hold n's local state, if n is a purse.
State HarmChecks::part_of(Name n) const {
  return n - 1 < locals_.purses() ? ~locals_.with(~State{0}, n, 0) : 0;
}

bool HarmChecks::shows_harm(State state) {
  const PackedView world = locals_.view(state);
  if (checks_creation_ && paid_out(world) > issued_) return true;
  for (Name n = 1; checks_recovery_ && n <= world.purses; ++n) {
    for (const Item* item : world.local(n).items()) {
      if (item->type == Item::Type::open && is_stranded(state, *item))
        return true;
    }
  }
  return false;
}

bool HarmChecks::is_stranded(State state, const Item& open) {
  const Payment<>& p = open.message.payment;
  const Memo::Question question{&open,
                                state & (part_of(p.payer) | part_of(p.payee))};
  if (!in_full_ && passed_.find(question)) return false;
  PursesRead read;
  if (world::is_stranded(
          protocol_, locals_.view(state, &read), p, 1,
          std::bind_front(&world::RecoveryMemory::can_be_closed, &recoveries_)))
    return true;
  if (read.only(p.payer, p.payee)) passed_.keep(question, 0);
  return false;
}

bool HarmChecks::does_harm(State from, State& to, const StepDetails& details) {
  const spec::Step<>& step = details.step;
  // The ledger keeps a payment with its payer.
  const Name payer = step.payment.payer;
  const State parts = part_of(step.actor) | part_of(payer);
  const Memo::Question question{&details, from & parts};
  if (const auto change = in_full_ ? std::nullopt : passed_.find(question)) {
    to = from ^ *change;
    return false;
  }
  PursesRead read;
  if (enter(locals_.view(from, &read), to, step)) return true;
  if (read.only(step.actor, payer) && details.filed_elsewhere == nullptr)
    passed_.keep(question, from ^ to);
  return false;
}

bool HarmChecks::enter(const PackedView& before, State& to,
                       const spec::Step<>& step) {
  const spec::Effect<> effect =
      spec::effect_of(protocol_, before.purse(step.actor), step);
  bool breaks = false;
  spec::for_each_step_property(
      protocol_, before, step, effect,
      [&](const char*, bool truth) { breaks |= !truth; });
  if (!keeps_ledger_) return breaks;
  const spec::Entry<> entry = spec::entry_for(
      protocol_.table, before, before.purse(step.actor), step, effect);
  if (entry.opens) to = locals_.with_item(to, *locals_.open(entry.payment));
  if (entry.closes) {
    const Name payer = entry.payment.payer;
    LocalDraft local = locals_.local(payer, locals_.id(to, payer)).draft();
    std::erase(local.items, locals_.open(entry.payment));
    to = locals_.with(to, payer, locals_.number(payer, local));
  }
  // A second repayment leaves no trace in the state.
  const bool overpays =
      entry.repays && paid_out(before) + entry.payment.value > issued_;
  return breaks ||
         ((entry.burns || entry.misdirects || overpays) && checks_creation_) ||
         (!entry.as_asked && protocol_.checks(spec::kAsAsked));
}

}  // namespace mondex::props
