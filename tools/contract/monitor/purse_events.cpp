#include "tools/contract/monitor/purse_events.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "world/errors.hpp"

namespace mondex::contract {
namespace {

using spec::Op;

constexpr std::array<std::string_view, 11> kPurseActions = {
    "startFrom", "startTo", "debit", "credit",  "ack",  "resend",
    "abort",     "log",     "read",  "archive", "clear"};

std::vector<std::string> offered_actions() {
  std::vector<std::string> names(kPurseActions.begin(), kPurseActions.end());
  for (const auto action :
       std::span(kPurseActions)
           .subspan(static_cast<std::size_t>(PurseAction::abort))) {
    names.push_back(fmt::format("payer_{}", action));
    names.push_back(fmt::format("payee_{}", action));
  }
  return names;
}

[[noreturn]] void not_offered(const char* kind, const std::string& name,
                              const auto& offered) {
  throw world::BadInput(
      fmt::format("the purse world has no {} '{}'; it has: {}", kind, name,
                  fmt::join(offered, " ")));
}

/// A wrong purse may drop its payment under any operation.
bool gives_up(const Purse<>& before, const spec::Step<>& step,
              const spec::Operation& row, const spec::Effect<>& effect) {
  if (spec::idle(before)) return false;
  if (effect.accepted()) {
    if (row.first == spec::First::abort) return true;
    const Op last = before.status == Status::epv ? Op::val : Op::ack;
    if (step.op == last && step.payment == before.payment) return false;
  }
  return spec::idle(effect.purse) || effect.purse.payment != before.payment;
}

/// A wrong purse may add several records, or write one over another.
std::vector<Payment<>> new_records(const Log<>& before, const Log<>& after) {
  const auto all = records(after);
  std::vector<Payment<>> added(all.begin(), all.end());
  for (const Payment<>& p : records(before)) {
    const auto kept = std::ranges::find(added, p);
    if (kept != added.end()) added.erase(kept);
  }
  return added;
}

}  // namespace

std::vector<Event> events_of(const spec::Table& table, const Purse<>& before,
                             const spec::Step<>& step,
                             const spec::Effect<>& effect) {
  const Purse<>& after = effect.purse;
  const auto accepts = [&](Op op) {
    return effect.accepted() && step.op == op;
  };
  std::vector<Event> events;
  const auto add = [&](PurseAction action, const Payment<>& p) {
    events.push_back({p, action, step.actor});
  };
  if (gives_up(before, step, table[step.op], effect))
    add(PurseAction::abort, before.payment);
  for (const Payment<>& p : new_records(before.log, after.log))
    add(PurseAction::log, p);
  for (const Payment<>& p : records(before.log)) {
    if (!spec::contains(after.log, p)) add(PurseAction::clear, p);
  }
  // A wrong purse must not move money unseen, under another operation.
  const Payment<>& current = (spec::idle(before) ? after : before).payment;
  if (!accepts(Op::req) && after.balance < before.balance)
    add(PurseAction::debit, current);
  if (!accepts(Op::val) && after.balance > before.balance)
    add(PurseAction::credit, current);
  using enum PurseAction;
  if (accepts(Op::req)) add(debit, step.payment);
  if (accepts(Op::val)) add(credit, step.payment);
  if (accepts(Op::ack)) add(ack, step.payment);
  if (accepts(Op::resend)) add(resend, before.payment);
  if (accepts(Op::read)) add(read, after.log.records.get(step.number));
  if (accepts(Op::archive)) add(archive, step.payment);
  // An operation that a variant adds is a start if it takes up a payment.
  const auto takes_up = [&](Status status) {
    return !is_ours(step.op) && after.status == status &&
           (before.status != status || before.payment != after.payment);
  };
  if (accepts(Op::start_from) || takes_up(Status::epr))
    add(start_from, after.payment);
  if (accepts(Op::start_to) || takes_up(Status::epv))
    add(start_to, after.payment);
  return events;
}

Vocabulary::Vocabulary(const Contract& contract) : actions_(contract.actions) {
  const std::vector<std::string> offered = offered_actions();
  for (const std::string& name : contract.actions.list()) {
    if (std::ranges::count(offered, name) == 0 && !contract.change(name))
      not_offered("action", name, offered);
  }
  for (const std::string& name : contract.props.list()) {
    const auto* found = std::ranges::find(kPurseProps, name);
    if (found == kPurseProps.end())
      not_offered("proposition", name, kPurseProps);
    props_.push_back(static_cast<std::size_t>(found - kPurseProps.begin()));
  }
}

Step Vocabulary::step(const std::vector<Event>& events,
                      const Payment<>& p) const {
  Step step;
  const auto add = [&](std::string_view name) {
    if (const auto id = actions_.find(name)) step.push_back(*id);
  };
  for (const auto& [payment, action, actor] : events) {
    if (payment != p) continue;
    const std::string_view name =
        kPurseActions.at(static_cast<std::size_t>(action));
    add(name);
    add(std::string(actor == p.payer ? "payer_" : "payee_").append(name));
  }
  std::ranges::sort(step);
  return step;
}

}  // namespace mondex::contract
