#include "world/scenario/explanation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "spec/machines/concrete.hpp"
#include "spec/properties/safety.hpp"

namespace mondex::world {
namespace {

using spec::Barrier;
using spec::Effect;
using spec::Step;

using spec::Wide;

/// What the purse was ready for, against what it took.
std::string wrongly_taken(const Labels& labels, const Purse<>& before,
                          const Step<>& step, Refusal ours) {
  const std::string name = labels.text(step.actor);
  const std::string_view op = labels.word(step.op);
  if (ours == Refusal::wrong_payment) {
    return fmt::format("{} waited for the {} of {}, and took the {} of {}",
                       name, op, labels.text(before.payment), op,
                       labels.text(step.payment));
  }
  // A step's text begins with its actor's name.
  return fmt::format("{} took{}, when it had {}", name,
                     labels.text(step).substr(name.size()),
                     labels.text(before));
}

std::string in_a_few_words(const Labels& labels, const Purse<>& before,
                           const Effect<>& effect) {
  const std::string changes = describe_changes(labels, before, effect);
  if (effect.accepted()) return changes.empty() ? "nothing changes" : changes;
  return fmt::format("refused ({}){}{}", refusal_word(effect, labels.table()),
                     changes.empty() ? "" : ", yet ", changes);
}

std::string_view place_of(const spec::Standing<>& in) {
  if (in.in_transit())
    return in.lost() ? "both in transit and lost" : "in transit";
  return in.lost() ? "lost" : "neither in transit nor lost";
}

Wide counted_value(const Payment<>& p, const spec::Standing<>& in) {
  const auto share = spec::share(p, in);
  return share.in_transit + share.lost;
}

/// Value that is in transit or lost counts for its payer, who is owed it if it
/// never arrives. Once its payee has taken it, the payer has paid what it meant
/// to, and so it counts against the payee.
std::map<Native::Name, Wide> gains_in(const Outcome& outcome) {
  std::map<Native::Name, Wide> gains;
  gains[outcome.before.name] =
      Wide{outcome.effect.purse.balance} - outcome.before.balance;
  const bool is_paid = gains[outcome.before.name] != 0;
  for (const auto& [p, before, after] : outcome.harmed) {
    const Wide change = counted_value(p, after) - counted_value(p, before);
    const bool is_taken =
        is_paid && change < 0 && p.payee == outcome.before.name;
    gains[is_taken ? p.payee : p.payer] += change;
  }
  return gains;
}

/// The facts that do not add up: the actor's balance, and its payments.
std::vector<std::string> facts_of(const Labels& labels,
                                  const Outcome& outcome) {
  const Purse<>& was = outcome.before;
  const Purse<>& is = outcome.effect.purse;
  std::vector<std::string> facts{
      was.balance == is.balance
          ? std::string("no balance changes")
          : fmt::format("the balance of {} goes from {} to {}",
                        labels.text(was.name), was.balance, is.balance)};
  for (const auto& [p, before, after] : outcome.harmed) {
    if (place_of(before) != place_of(after)) {
      facts.push_back(fmt::format("the {} of {} was {} and is now {}", p.value,
                                  labels.text(p), place_of(before),
                                  place_of(after)));
    } else if (after.outstanding()) {
      facts.push_back(fmt::format(
          "the {} of {} still counts as {}{}", p.value, labels.text(p),
          place_of(after),
          after.lost() ? ", so the issuer owes it to " + labels.text(p.payer)
                       : ""));
    }
  }
  if (facts.size() == 1 && was.balance != is.balance)
    facts.emplace_back("no payment in transit or lost accounts for that");
  return facts;
}

std::string who_gains(const Labels& labels, const Outcome& outcome) {
  std::vector<std::string> changes;
  for (const auto& [name, gain] : gains_in(outcome)) {
    if (gain == 0) continue;
    changes.push_back(fmt::format("{} {} {}", labels.text(name),
                                  gain > 0 ? "gains" : "loses",
                                  gain > 0 ? gain : -gain));
  }
  return fmt::to_string(fmt::join(changes, " and "));
}

void add_own_changes(const Labels& labels, const spec::FieldRow& field,
                     const spec::ModelPurse<>& before,
                     const spec::ModelPurse<>& after,
                     std::vector<std::string>& parts) {
  if (field.type != spec::Type::set) {
    const std::string was = labels.text(field, before);
    const std::string is = labels.text(field, after);
    if (was != is)
      parts.push_back(fmt::format("{}{} -> {}", heading(field), was, is));
    return;
  }
  for (const Payment<>& p : spec::payments_in(before, field)) {
    if (!after.has(field, p))
      parts.push_back(heading(field) + "loses " + labels.text(p));
  }
  for (const Payment<>& p : spec::payments_in(after, field)) {
    if (!before.has(field, p))
      parts.push_back(heading(field) + "gains " + labels.text(p));
  }
}

bool breaks(const Outcome& outcome, std::string_view claim) {
  return std::ranges::any_of(outcome.broken, [&](const std::string& name) {
    return name.starts_with("safety/") && name.ends_with(claim);
  });
}

}  // namespace

std::string describe_changes(const Labels& labels,
                             const spec::ModelPurse<>& before,
                             const spec::Effect<>& effect) {
  const spec::ModelPurse<>& after = effect.purse;
  std::vector<std::string> parts;
  const auto field = [&](const char* name, const auto& was, const auto& is) {
    if (was != is) parts.push_back(fmt::format("{}{} -> {}", name, was, is));
  };
  const spec::FieldRow& status = labels.table().status();
  if (!status.choices.empty())
    field("", labels.text(status, before), labels.text(status, after));
  const bool holds = labels.table().from_nothing ? after.payment != Payment<>{}
                                                 : !spec::idle(after);
  if (before.payment != after.payment && holds) {
    parts.push_back("holds " + labels.text(after.payment));
  }
  field("balance ", before.balance, after.balance);
  field("next ", before.next_seq, after.next_seq);
  if (after.log.size > before.log.size && before.log.size >= kLogSlots) {
    parts.emplace_back("the log overflows");
  } else if (after.log.size > before.log.size) {
    parts.push_back("logs " +
                    labels.text(after.log.records.get(before.log.size)));
  } else if (!spec::same(before.log, after.log)) {
    parts.push_back("log is now [" + labels.text(after.log) + "]");
  }
  for (const spec::FieldRow& own : labels.table().own_fields()) {
    add_own_changes(labels, own, before, after, parts);
  }
  if (!spec::is_blank(effect.sent))
    parts.push_back("sends " + labels.text(effect.sent));
  if (!spec::is_blank(effect.authorised)) {
    parts.push_back("sends " + labels.text(effect.authorised));
  }
  if (!spec::is_blank(effect.archived))
    parts.emplace_back("the record is archived");
  if (!spec::is_blank(effect.hidden) || !spec::is_blank(effect.hidden_clear)) {
    parts.emplace_back("it can no longer be delivered");
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string describe_departure(const Labels& labels, const Purse<>& before,
                               const Step<>& step, const Effect<>& effect) {
  static constexpr RealRules<> kOurs;
  if (!is_ours(step.op) || labels.table().stands_alone ||
      effect.barrier != Barrier::none)
    return {};
  const Effect<> ours = effect_of<Native>(kOurs, before, step);
  if (ours.refusal == effect.refusal &&
      spec::same<Native>(ours.purse, effect.purse) &&
      spec::same(ours.sent, effect.sent)) {
    return {};
  }
  if (effect.accepted() && !ours.accepted()) {
    return fmt::format("{}. The real purse refuses that ({}): {}.",
                       wrongly_taken(labels, before, step, ours.refusal),
                       refusal_word(ours), refusal_cause(ours));
  }
  return fmt::format("{} gives: {}. The real purse gives: {}.",
                     labels.text(step), in_a_few_words(labels, before, effect),
                     in_a_few_words(labels, before, ours));
}

std::optional<Harm> harm_by_ledger(const Labels& labels,
                                   const Outcome& outcome) {
  const spec::Entry<>& entry = outcome.entry;
  const std::string actor = labels.text(outcome.before.name);
  const std::string moved =
      entry.repays
          ? fmt::format("the issuer repays {}", labels.text(entry.payment))
          : fmt::format("the balance of {} goes from {} to {}", actor,
                        outcome.before.balance, outcome.effect.purse.balance);
  if (outcome.created > 0) {
    return Harm{
        "Money is created",
        fmt::format(
            "the balances and repayments come to {} more than was issued",
            outcome.excess),
        fmt::format(
            "Here {}{}", moved,
            entry.lawful ? "" : ", and no open payment accounts for that")};
  }
  if (outcome.created < 0)
    return Harm{"Money vanishes", moved,
                fmt::format("No payment by {} has that value", actor)};
  if (breaks(outcome, spec::kNoCreation)) {
    return Harm{
        "Money goes to the wrong purse", moved,
        fmt::format("That is the value of a payment to which {} is no party",
                    actor)};
  }
  if (breaks(outcome, spec::kAsAsked)) {
    return Harm{
        "A card pays what it was not asked to", moved,
        fmt::format("No terminal named the payee and the value of {} to {}",
                    labels.text(entry.payment), actor),
        Harm::Breaks::another_claim};
  }
  if (!outcome.stranded) return std::nullopt;
  return Harm{
      "Money is stranded",
      fmt::format("{} has been debited, and nothing closes it",
                  labels.text(*outcome.stranded)),
      fmt::format(
          "Once every message is lost, no steps of an honest terminal with the "
          "two cards and the issuer bring the {} to {} or back to {}",
          outcome.stranded->value, labels.text(outcome.stranded->payee),
          labels.text(outcome.stranded->payer)),
      Harm::Breaks::another_claim};
}

Harm harm_by_totals(const Labels& labels, const Outcome& outcome,
                    const std::string& sum_before, const std::string& sum_after,
                    bool ledger_agrees) {
  Harm harm{fmt::format("{} {}",
                        ledger_agrees ? "Money" : "By Mondex's totals, money",
                        outcome.created > 0 ? "is created" : "vanishes"),
            fmt::format("the sum of what is in purses, in transit and lost "
                        "goes from {} to {}",
                        sum_before, sum_after)};
  harm.who = fmt::format("{}: {}", who_gains(labels, outcome),
                         fmt::join(facts_of(labels, outcome), ", and "));
  if (!ledger_agrees) harm.breaks = Harm::Breaks::totals;
  return harm;
}

}  // namespace mondex::world
