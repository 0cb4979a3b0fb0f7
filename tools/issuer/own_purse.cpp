#include "tools/issuer/own_purse.hpp"

#include "purse/card.hpp"
#include "spec/messages.hpp"
#include "world/card/apdus.hpp"
#include "world/card/memory_storage.hpp"

namespace mondex::issuer {
namespace {

/// An event begins when the purse begins to wait, since from then on value may
/// move. An ack or a val ends it. After an abort only the logs can tell.
std::vector<Event> events_of_step(const Books& books, const Order& order,
                                  Ins ins, const Purse<>& before,
                                  const Purse<>& after) {
  if (ins == Ins::req || ins == Ins::start_to) {
    const Payment<>& p = after.payment;
    return {{.number = books.count_of_events() + 1,
             .kind = order.command,
             .card = ins == Ins::req ? p.payee : p.payer,
             .value = p.value,
             .payment = p,
             .id = order.id}};
  }
  const std::optional<Event> begun = books.event_of(before.payment);
  if (!begun || (ins != Ins::ack && ins != Ins::val)) return {};
  Event ended = *begun;
  ended.state = Event::State::done;
  return {ended};
}

}  // namespace

Purse<> own_purse(Scheme& scheme) {
  if (const auto made = scheme.books().purse()) return *made;
  Native::Name name = 0;
  // Below 0 comes the greatest name.
  while (scheme.books().is_taken(name)) --name;
  world::MemoryStorage storage;
  const card::CardMac mac = scheme.keys().of(name);
  Card card(storage, mac);
  (void)card.issue(scheme.id(), name, kReserve,
                   {UINT64_MAX, UINT32_MAX, kLogSlots});
  scheme.commit({.purse = storage.slots[0]});
  return card.state().purse;
}

std::vector<std::uint8_t> tell_own_purse(Scheme& scheme, Bytes command,
                                         const Order& order) {
  const Purse<> before = own_purse(scheme);
  const PurseSlot old = scheme.books().purse_slot().value_or(PurseSlot{});
  world::MemoryStorage storage;
  storage.slots.fill(old);
  const Apdu reply =
      Card(storage, scheme.keys().of(before.name)).transmit(command);
  const PurseSlot& now = storage.slots[0];
  const Ins ins{command[1]};
  // A resend commits too, since the commit that it rests on may have been cut
  // off before it reached the disk.
  if (now != old || ins == Ins::resend) {
    scheme.commit({.purse = now,
                   .events = events_of_step(scheme.books(), order, ins, before,
                                            world::state_in(now).purse)});
  }
  return {reply.bytes().begin(), reply.bytes().end()};
}

}  // namespace mondex::issuer
