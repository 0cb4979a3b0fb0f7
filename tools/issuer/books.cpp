#include "tools/issuer/books.hpp"

#include <algorithm>

#include "spec/properties/accounting.hpp"
#include "world/card/apdus.hpp"

namespace mondex::issuer {
namespace {

using EventKind = Event::Kind;
using EventState = Event::State;

// A load or a refund is entered when the issuer's purse is debited, so it
// counts at once.
void count_event(const Event& event, int sign, Totals& totals) {
  using enum EventKind;
  const EventState outcome = event.outcome();
  if (outcome == EventState::called_off ||
      (outcome == EventState::under_way && !event.pays_card()))
    return;
  const Wide value = sign * event.value;
  const EventKind kind = event.kind;
  if (kind == load) totals.loaded += value;
  if (event.pays_issuer() || event.stays_on_card() || kind == settle)
    totals.handed_back += value;
  if (kind == refund || kind == settle) totals.repaid += value;
}

}  // namespace

Books::Books(Sql& sql, const card::SchemeKeys& keys)
    : Tables(sql, keys.keying()) {
  const std::optional<PurseSlot> slot = stored_purse();
  keep_purse(slot);
  if (slot && !is_sealed(*slot, Purpose::state, keys.of(issuer_.value_or(0))))
    damaged("its purse has the wrong tag");
  const std::optional<Totals> stored = stored_totals();
  totals_ = stored ? *stored : counted();
  if (!stored) write(totals_);
}

Totals Books::counted() const {
  Totals totals;
  each_card([&](const Purse<>& each) { totals.issued += each.balance; });
  std::size_t number = 0;
  each_event([&](const Event& each) {
    if (each.number != ++number)
      damaged(fmt::format("event {} is missing", number));
    if (each.state != EventState::called_off && !card(each.card))
      damaged(fmt::format("the card of event {} is missing", number));
    count_event(each, +1, totals);
  });
  each_record([&](const Message<>& each) {
    if (each.name == each.payment.payer) totals.lost += loss_in(each.payment);
  });
  pass_names_in_use(totals);
  return totals;
}

void Books::enter(const Entries& entries) {
  if (entries.purse) {
    write(*entries.purse);
    keep_purse(entries.purse);
  }
  for (const Purse<>& each : entries.cards) {
    write(each);
    totals_.issued += each.balance;
  }
  for (const auto& [card, day] : entries.expiries) write(card, day);
  if (!entries.block_list.empty()) write(entries.block_list);
  for (const Event& each : entries.events) enter_event(each);
  for (const Message<>& each : entries.records) enter_record(each);
  for (const Excess& each : entries.excesses) write(each);
  pass_names_in_use(totals_);
  write(totals_);
}

Books Books::supposing(const std::vector<Message<>>& records) const {
  Books copy = *this;
  copy.suppose_records();
  copy.enter({.records = records});
  return copy;
}

void Books::keep_purse(const std::optional<PurseSlot>& slot) {
  purse_slot_ = slot;
  if (slot) issuer_ = world::state_in(*slot).purse.name;
}

void Books::enter_record(const Message<>& record) {
  if (archived(record.name, record.payment)) return;
  write(record);
  // It was not lost before, since this record was missing.
  totals_.lost += loss_in(record.payment);
}

void Books::enter_event(const Event& event) {
  totals_.lost -= loss_in(event.payment);
  const std::optional<Event> earlier = Tables::event(event.number);
  if (earlier) count_event(*earlier, -1, totals_);
  write(event);
  count_event(event, +1, totals_);
  totals_.lost += loss_in(event.payment);
  if (event.kind != EventKind::issue || event.state != EventState::called_off)
    return;
  totals_.issued -= card(event.card).value_or(Purse<>{}).balance;
  remove_card(event.card);
  if (event.card != 0)
    totals_.least_unused_name = std::min(totals_.least_unused_name, event.card);
}

void Books::pass_names_in_use(Totals& totals) const {
  while (is_taken(totals.least_unused_name)) ++totals.least_unused_name;
}

std::optional<Purse<>> Books::purse() const {
  if (!purse_slot_) return std::nullopt;
  return world::state_in(*purse_slot_).purse;
}

bool Books::has_event(EventKind kind, Native::Name card) const {
  return std::ranges::count(events_of(card), kind, &Event::kind) > 0;
}

bool Books::is_retired(Native::Name card) const {
  return has_event(EventKind::retire, card);
}

bool Books::is_written_off(Native::Name card) const {
  return has_event(EventKind::write_off, card) && !is_retired(card);
}

std::vector<Event> Books::unfinished(Native::Name card) const {
  std::vector<Event> events = events_of(card);
  std::erase_if(events,
                [](const Event& each) { return !each.is_unfinished(); });
  return events;
}

Wide Books::total(EventKind kind, Native::Name card) const {
  Wide sum = 0;
  for (const Event& each : events_of(card)) {
    if (each.kind == kind && each.outcome() == EventState::done)
      sum += each.value;
  }
  return sum;
}

Wide Books::left_on(Native::Name card) const {
  Wide sum = 0;
  for (const Event& each : events_of(card))
    sum += each.stays_on_card() ? each.value : 0;
  return sum;
}

bool Books::is_lost(const Payment<>& p) const {
  return spec::Standing<>{.from_logs = archived(p.payer, p),
                          .to_logs = archived(p.payee, p)}
      .lost();
}

// A card is owed an event's payment only if an enquiry has misled the issuer,
// or the card was written off: the event then ended one way, and the records
// later showed the other.
std::optional<Native::Name> Books::creditor(const Payment<>& p) const {
  const std::optional<Event> event = event_of(p);
  if (!event) return p.payer;
  const EventState leaves_card_short =
      event->pays_card() ? EventState::done : EventState::called_off;
  if (event->outcome() == leaves_card_short) return event->card;
  return std::nullopt;
}

Wide Books::loss_in(const Payment<>& p) const {
  return p.value != 0 && is_lost(p) && creditor(p) ? p.value : 0;
}

Wide Books::owed(Native::Name card) const {
  Wide lost = 0;
  for (const auto& [kind, name, p] : records_naming(card)) {
    if (name == p.payer && is_lost(p) && creditor(p) == card) lost += p.value;
  }
  return lost - total(EventKind::refund, card) - total(EventKind::settle, card);
}

void Books::each_debt(
    const std::function<void(Native::Name, Wide)>& visit) const {
  each_possible_creditor([&](Native::Name name) {
    const Wide debt = is_issuer(name) ? 0 : owed(name);
    if (debt != 0) visit(name, debt);
  });
}

}  // namespace mondex::issuer
