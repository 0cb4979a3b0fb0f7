#include "world/scenario/moves.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "spec/machines/concrete.hpp"
#include "spec/properties/recovery.hpp"

namespace mondex::world {
namespace {

using spec::Clear;
using spec::Effect;
using spec::Op;
using spec::Step;
using spec::Takes;

using Steps = std::vector<Step<>>;

/// New payments are suggested only among this many purses.
constexpr std::size_t kMaxNewPayers = 6;

auto order_of(const Payment<>& p) {
  return std::tuple(p.payer, p.payee, p.payer_seq, p.payee_seq, p.value);
}

std::vector<Message<>> visible_messages(const World& world) {
  std::vector<Message<>> found;
  for (const auto& [message, visible] : world.messages()) {
    if (visible) found.push_back(message);
  }
  std::ranges::sort(found, {}, [](const Message<>& m) {
    return std::tuple(m.kind, m.name, order_of(m.payment));
  });
  return found;
}

void add_deliveries(const spec::Table& table, const World& world,
                    Steps& steps) {
  for (const Message<>& message : visible_messages(world)) {
    for (const auto& [name, purse] : world.purses()) {
      if (message.kind == Kind::result && name != message.name) continue;
      for (Step<>& step : table.deliveries(message, name)) {
        if (step.actor != name) continue;
        step.arguments =
            spec::arguments_about(table, table[step.op], step.payment, purse);
        steps.push_back(step);
      }
    }
  }
}

std::vector<Payment<>> payments_to_start(const World& world) {
  std::vector<Payment<>> payments;
  std::vector<Purse<>> first;
  for (const auto& [name, purse] : world.purses()) {
    if (!spec::idle(purse)) payments.push_back(purse.payment);
    if (first.size() < kMaxNewPayers) first.push_back(purse);
  }
  for (const Purse<>& payer : first) {
    for (const Purse<>& payee : first) {
      payments.push_back(
          {payer.name, payee.name, 1, payer.next_seq, payee.next_seq});
    }
  }
  // Starting an old payment again is how a terminal tries to reuse its
  // messages.
  for (const Message<>& message : visible_messages(world))
    payments.push_back(message.payment);
  return payments;
}

/// The steps about a payment that need no message. An operation of an honest
/// payment goes only to its own party.
void add_starts(const spec::Table& table, const World& world, Steps& steps) {
  std::vector<Payment<>> payments = payments_to_start(world);
  for (const auto& [name, purse] : world.purses()) {
    for (const spec::FieldRow& field : table.own_fields())
      std::ranges::copy(spec::payments_in(purse, field),
                        back_inserter(payments));
  }
  std::vector<spec::HonestStep> ways;
  for (const spec::HonestStep honest : table.honest_payment) {
    if (table[honest.op].takes == Takes::start) ways.push_back(honest);
  }
  for (const spec::Operation& row : table.operations) {
    const bool is_listed = row.by == spec::Performer::purse &&
                           row.takes == Takes::nothing && row.arguments.empty();
    if (is_ours(row.op) || row.consumes != Kind::none || is_listed) continue;
    if (std::ranges::count(ways, row.op, &spec::HonestStep::op) != 0) continue;
    ways.insert(ways.end(),
                {{spec::Party::payer, row.op}, {spec::Party::payee, row.op}});
  }
  std::set<std::string> seen;
  const Labels labels(table);
  for (const Payment<>& p : payments) {
    for (const spec::HonestStep way : ways) {
      const Step<> step =
          spec::step_about(table, p, way, world.purse(name_of(way.party, p)));
      if (seen.insert(labels.text(step)).second) steps.push_back(step);
    }
  }
}

/// The steps that need no other purse, and the issuer's clear of its whole log.
void add_own_steps(const spec::Table& table, const Purse<>& purse,
                   Steps& steps) {
  const Native::Name name = purse.name;
  for (const Op op : table.taking(Takes::nothing)) {
    if (table[op].arguments.empty()) steps.push_back({op, name});
  }
  for (const Op op : table.taking(Takes::index)) {
    for (Native::Count i = 0; i < std::min(purse.log.size, kLogSlots); ++i)
      steps.push_back({.op = op, .actor = name, .number = i});
  }
  if (purse.log.size == 0 || purse.log.size > kLogSlots) return;
  const Clear<> clear{name, purse.log};
  steps.push_back({.op = Op::authorise, .actor = name, .clear = clear});
}

/// A faulty purse may take a clear of other records than its own.
void add_clears(const spec::Table& table, const World& world, Steps& steps) {
  Steps found;
  for (const auto& [clear, visible] : world.clears()) {
    if (const auto step = table.delivery(clear, clear.name))
      found.push_back(*step);
  }
  std::ranges::sort(
      found, {}, [](const Step<>& step) { return Labels().text(step.clear); });
  steps.insert(steps.end(), found.begin(), found.end());
}

bool changes_something(const World& world, const Step<>& step,
                       const Effect<>& effect) {
  const Message<>& record = effect.archived;
  return !spec::identical(world.purse(step.actor), effect.purse) ||
         (!spec::is_blank(effect.sent) && !world.visible(effect.sent)) ||
         (!spec::is_blank(effect.authorised) &&
          !world.visible(effect.authorised)) ||
         (!spec::is_blank(record) &&
          !world.archived(record.name, record.payment));
}

}  // namespace

Steps moves_in(const spec::Protocol<>& protocol, const World& world) {
  Steps steps;
  add_deliveries(protocol.table, world, steps);
  add_clears(protocol.table, world, steps);
  for (const auto& [name, purse] : world.purses())
    add_own_steps(protocol.table, purse, steps);
  add_starts(protocol.table, world, steps);
  std::erase_if(steps, [&](const Step<>& step) {
    const Effect<> effect = perform(protocol, world, step);
    return !effect.accepted() || !changes_something(world, step, effect);
  });
  return steps;
}

}  // namespace mondex::world
