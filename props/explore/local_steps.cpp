#include "props/explore/local_steps.hpp"

#include "spec/machines/concrete.hpp"
#include "world/lockstep/step_checks.hpp"

namespace mondex::props {
namespace {

using spec::Step;

Hint hint_for(Name actor, const Item* sent) {
  return static_cast<Hint>((actor - 1) << kDigestBits |
                           (sent == nullptr ? 0 : digest_of(sent->number)));
}

/// Equal details get equal keys, and no others do.
std::string key_of(const StepDetails& details) {
  const Step<>& step = details.step;
  std::string key(1, static_cast<char>(step.op));
  key += world::bytes_of(std::array<std::uint64_t, 9>{
      step.actor, step.start.other, step.start.value, step.start.seq,
      step.number, step.clear.name, step.clear.code.size,
      details.touched.size(),
      reinterpret_cast<std::uintptr_t>(details.filed_elsewhere)});
  key += world::bytes_of(step.payment);
  for (const std::uint64_t word : step.arguments) key += world::bytes_of(word);
  for (const auto& p : records(step.clear.code)) key += world::bytes_of(p);
  for (const auto& p : details.touched) key += world::bytes_of(p);
  return key;
}

}  // namespace

LocalSteps::LocalSteps(const spec::Protocol<>& protocol,
                       const world::Bounds& bounds, world::Checks checks,
                       LocalStates& locals, const SideFinder& sides)
    : protocol_(protocol),
      bounds_(bounds),
      checks_(checks),
      has_step_property_(checks != world::Checks::accounting &&
                         !protocol.properties.of_steps.empty()),
      locals_(locals),
      sides_(sides) {
  for (Name n = 1; n <= bounds.purses; ++n) {
    unprotected_.push_back(bounds.unprotected_steps(protocol.table, n));
  }
}

std::vector<std::uint32_t> LocalSteps::useful_steps(
    const SharedPurse& purse) const {
  const std::vector<Step<>>& steps = unprotected_[purse.owner - 1];
  std::vector<std::uint32_t> useful;
  for (std::uint32_t i = 0; i < steps.size(); ++i) {
    if (!is_futile(purse.purse, steps[i],
                   spec::effect_of(protocol_, purse.purse, steps[i])))
      useful.push_back(i);
  }
  return useful;
}

std::vector<Transition> LocalSteps::own_steps(
    Name n, LocalId id, std::span<const std::uint32_t> useful) {
  const LocalState& local = locals_.local(n, id);
  std::vector<Transition> transitions;
  for (const std::uint32_t i : useful) {
    const Step<>& step = unprotected_[n - 1][i];
    transitions.push_back(transition_for(
        id, step, spec::effect_of(protocol_, local.purse(), step)));
  }
  if (!bounds_.issuer) return transitions;

  const PackedView alone = locals_.alone(n, local);
  std::vector<Step<>> issuer = bounds_.authorisations(n, local.archive());
  for (const Item* item : local.items()) {
    if (item->type == Item::Type::message && !item->deliverable()) {
      std::ranges::copy(deliveries(*item, n), back_inserter(issuer));
    }
  }
  for (const Step<>& step : issuer) {
    if (spec::check_step(protocol_.table, alone, step) == spec::Barrier::none)
      try_step(id, step, transitions);
  }
  return transitions;
}

std::vector<Transition> LocalSteps::reaction(Name n, LocalId id,
                                             const Item& item) {
  std::vector<Transition> transitions;
  Deliveries& known = deliveries_[n - 1][item.number];
  if (!known.are_known) {
    const std::scoped_lock lock(mutex_);
    if (!known.are_known) known.steps = deliveries(item, n);
    known.are_known = true;
  }
  for (const Step<>& step : known.steps) try_step(id, step, transitions);
  return transitions;
}

std::vector<Step<>> LocalSteps::deliveries(const Item& item, Name n) const {
  const spec::Table& table = protocol_.table;
  std::vector<Step<>> steps;
  if (item.type == Item::Type::clear) {
    if (const auto step = table.delivery(item.clear, n)) steps.push_back(*step);
  }
  for (const Step<>& step : table.deliveries(item.message, n)) {
    if (step.actor != n ||
        (table[step.op].by == spec::Performer::issuer && !bounds_.issuer))
      continue;
    std::ranges::copy(bounds_.with_arguments(table, step),
                      back_inserter(steps));
  }
  return steps;
}

// A purse with no fields of its own cannot know of a request that is in neither
// its payment nor its log. Forgetting those keeps equal worlds equal.
PaymentSet<> LocalSteps::asked_after(const LocalState& local,
                                     const Step<>& step,
                                     const spec::Effect<>& effect) const {
  PaymentSet<> asked = local.asked();
  for (const auto& [made, request] : spec::requests_in(
           protocol_.table, local.purse(), step, effect.accepted())) {
    if (made) asked.add(request);
  }
  if (!protocol_.table.own_fields().empty()) return asked;
  PaymentSet<> known;
  const auto keep_if_asked = [&](const Payment<>& p) {
    if (asked.contains(spec::request_for(p))) known.add(spec::request_for(p));
  };
  keep_if_asked(effect.purse.payment);
  std::ranges::for_each(records(effect.purse.log), keep_if_asked);
  return known;
}

bool LocalSteps::breaks_postcondition(const Purse<>& before, const Step<>& step,
                                      const spec::Effect<>& effect) const {
  if (checks_ != world::Checks::all) return false;
  if (!spec::has_postconditions(protocol_.table[step.op]))
    return !spec::refusal_changes_nothing(before, effect);
  bool holds = true;
  spec::does_as_asked(before, step, effect,
                      [&](const char*, bool truth) { holds &= truth; });
  return !holds;
}

/// Is it a refusal that changes nothing, and that no check can object to?
[[gnu::flatten]] bool LocalSteps::is_futile(
    const spec::ModelPurse<>& before, const Step<>& step,
    const spec::Effect<>& effect) const {
  return !has_step_property_ && !effect.accepted() &&
         spec::identical(before, effect.purse) &&
         // The postconditions include this.
         (checks_ == world::Checks::all
              ? !breaks_postcondition(before, step, effect)
              : spec::refusal_changes_nothing(before, effect));
}

void LocalSteps::try_step(LocalId id, const Step<>& step,
                          std::vector<Transition>& transitions) {
  const LocalState& local = locals_.local(step.actor, id);
  const spec::Effect<> effect = spec::effect_of(protocol_, local.purse(), step);
  if (!is_futile(local.purse(), step, effect))
    transitions.push_back(transition_for(id, step, effect));
}

/// The purse's message or the issuer's clear, if the step sends either.
const Item* LocalSteps::item_sent(const spec::Effect<>& effect) {
  if (!spec::is_blank(effect.sent)) return locals_.message(effect.sent);
  return spec::is_blank(effect.authorised) ? nullptr
                                           : locals_.clear(effect.authorised);
}

Transition LocalSteps::transition_for(LocalId id, const Step<>& step,
                                      const spec::Effect<>& effect) {
  const LocalState& local = locals_.local(step.actor, id);
  const Purse<>& before = local.purse();
  const bool safety = checks_ == world::Checks::safety;
  const Item* sent = item_sent(effect);
  const bool elsewhere = !spec::is_blank(effect.sent) &&
                         locals_.filing().place_of(effect.sent) != step.actor;

  LocalDraft next{effect.purse, {local.items().begin(), local.items().end()}};
  if (safety) next.asked = asked_after(local, step, effect);
  if (sent != nullptr && !elsewhere) next.add(sent);
  if (!spec::is_blank(effect.archived))
    next.add(locals_.record(effect.archived));
  const LocalId target = locals_.number(step.actor, next);

  StepDetails details{.step = step,
                      .filed_elsewhere = elsewhere ? sent : nullptr};
  StepReads reads;
  if (checks_ == world::Checks::all) {
    world::find_touched(before, effect, details.touched);
    if (!elsewhere)
      reads = sides_.reads(step, local, locals_.local(step.actor, target),
                           details.touched);
    details.reads = reads.others;
  }

  const bool moves_money =
      protocol_.table[step.op].by == spec::Performer::issuer ||
      before.balance != effect.purse.balance;
  Transition made{
      .marks = balance_witness(before.balance, effect.purse.balance),
      .sends_elsewhere = elsewhere,
      .may_do_harm = has_step_property_ || (safety && moves_money),
      .accepted = effect.accepted(),
      .reads = reads.others.value_or(OtherSides{})[0],
      .hint = elsewhere ? Hint{} : hint_for(step.actor, sent),
      .op = step.op};
  made.details = number_of(std::move(details), reads.own) & 0xFFFFFFU;
  made.change = (id ^ target) & kMaxLocalId;
  if (breaks_postcondition(before, step, effect)) made.marks |= kBadStep;
  made.is_plain = made.accepted && !elsewhere && !made.may_do_harm &&
                  (checks_ != world::Checks::all || reads.is_of_one_payment());
  return made;
}

// No details have the number 0, so no key of PassedChecks is 0.
std::uint32_t LocalSteps::number_of(StepDetails&& wanted,
                                    const std::string& own_reads) {
  std::string key = key_of(wanted) + own_reads;
  const std::scoped_lock lock(mutex_);
  const auto next = static_cast<std::uint32_t>(numbers_.size() + 1);
  if (next == StepDetails::kNumbers)
    throw world::Inconclusive("there are too many steps (try smaller bounds)");
  const auto [found, added] = numbers_.try_emplace(std::move(key), next);
  if (added) details_[next] = std::move(wanted);
  return found->second;
}

}  // namespace mondex::props
