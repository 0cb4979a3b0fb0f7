#include "tools/issuer/books.hpp"

#include "spec/properties/accounting.hpp"
#include "world/card/apdus.hpp"

namespace mondex::issuer {
namespace {

using EventKind = Event::Kind;
using EventState = Event::State;

Wide of_kind(const auto& sums, EventKind kind) {
  return sums.at(static_cast<std::size_t>(kind));
}

}  // namespace

void Books::enter(const Entries& entries) {
  if (entries.purse) {
    purse_slot_ = entries.purse;
    issuer_ = world::state_in(*entries.purse).purse.name;
  }
  for (const Purse<>& card : entries.cards) {
    if (cards_.emplace(card.name, card).second) issued_ += card.balance;
  }
  for (const Event& event : entries.events) enter_event(event);
  for (const Message<>& record : entries.records) enter_record(record);
  for (const Excess& each : entries.excesses)
    excesses_.emplace(each.card, each);
}

// A payee logs whatever payer and number its terminal gave it. A payer logs a
// payment only after an authentic req, so its record speaks for both.
void Books::enter_record(const Message<>& record) {
  const Payment<>& p = record.payment;
  if (archived(record.name, p)) return;
  count_loss(p, -1);
  archive_.push_back(record);
  in_archive_.insert(record);
  count_loss(p, +1);
  note_number(record.name, p);
  if (record.name == p.payer) note_number(p.payee, p);
}

void Books::enter_event(const Event& event) {
  const Payment<>& p = event.payment;
  count_loss(p, -1);
  if (event.number > events_.size()) {
    events_.push_back(event);
  } else {
    Event& earlier = events_.at(event.number - 1);
    count_event(earlier, -1);
    earlier = event;
    if (event.kind == EventKind::issue &&
        event.state == EventState::called_off) {
      issued_ -= cards_.at(event.card).balance;
      cards_.erase(event.card);
    }
  }
  count_event(event, +1);
  unfinished_.erase(event.number);
  if (event.is_unfinished()) unfinished_.insert(event.number);
  if (event.kind == EventKind::retire) retired_.insert(event.card);
  if (p == Payment<>{}) return;

  event_numbers_[p] = event.number;
  count_loss(p, +1);
  note_number(p.payee, p);
  if (event.pays_card() || event.state == EventState::done)
    note_number(p.payer, p);
}

void Books::count_event(const Event& event, int sign) {
  if (event.state == EventState::called_off) return;
  for (Sums* sums : {&of_all_, &of_card_[event.card]}) {
    auto& part = event.state == EventState::done ? sums->done : sums->under_way;
    part.at(static_cast<std::size_t>(event.kind)) += sign * event.value;
  }
}

void Books::count_loss(const Payment<>& p, int sign) {
  const std::optional<Native::Name> card = creditor(p);
  if (!card || !is_lost(p)) return;
  for (Sums* sums : {&of_all_, &of_card_[*card]})
    sums->lost += sign * Wide{p.value};
}

void Books::note_number(Native::Name card, const Payment<>& p) {
  const Native::Seq number = card == p.payer ? p.payer_seq : p.payee_seq;
  const Payment<>& first = numbers_[card].emplace(number, p).first->second;
  const auto is_this = [&](const Reuse& each) {
    return each.card == card && each.number == number;
  };
  if (first != p && std::ranges::none_of(reuses_, is_this))
    reuses_.push_back({card, number, {first, p}});
}

std::optional<Purse<>> Books::purse() const {
  if (!purse_slot_) return std::nullopt;
  return world::state_in(*purse_slot_).purse;
}

std::vector<Event> Books::unfinished() const {
  std::vector<Event> found;
  found.reserve(unfinished_.size());
  for (const std::size_t each : unfinished_) found.push_back(events_[each - 1]);
  return found;
}

const Event* Books::event_of(const Payment<>& payment) const {
  const auto found = event_numbers_.find(payment);
  return found == event_numbers_.end() ? nullptr : &events_[found->second - 1];
}

Wide Books::total(EventKind kind) const { return of_kind(of_all_.done, kind); }

Wide Books::total(EventKind kind, Native::Name card) const {
  const auto sums = of_card_.find(card);
  return sums == of_card_.end() ? 0 : of_kind(sums->second.done, kind);
}

bool Books::is_lost(const Payment<>& p) const {
  return spec::Standing<>{.from_logs = archived(p.payer, p),
                          .to_logs = archived(p.payee, p)}
      .lost();
}

// A card is owed an event's payment only if an enquiry has misled the issuer:
// the event then ended one way, and the records later showed the other.
std::optional<Native::Name> Books::creditor(const Payment<>& p) const {
  const Event* event = event_of(p);
  if (event == nullptr) return p.payer;
  const EventState leaves_card_short =
      event->pays_card() ? EventState::done : EventState::called_off;
  if (event->state == leaves_card_short) return event->card;
  return std::nullopt;
}

Wide Books::owed(Native::Name card) const {
  const auto sums = of_card_.find(card);
  if (sums == of_card_.end()) return 0;
  return sums->second.lost - total(EventKind::refund, card) -
         total(EventKind::settle, card);
}

std::map<Native::Name, Wide> Books::debts() const {
  std::map<Native::Name, Wide> all;
  for (const auto& [card, sums] : of_card_) {
    if (owed(card) > 0) all[card] = owed(card);
  }
  return all;
}

Wide Books::owed_in_all() const { return of_all_.lost - repaid(); }

Wide Books::repaid() const {
  return total(EventKind::refund) + total(EventKind::settle) +
         of_kind(of_all_.under_way, EventKind::refund);
}

// A load is entered when the issuer's purse is debited, so it counts at once.
Wide Books::circulation() const {
  using enum EventKind;
  return issued_ + total(load) + of_kind(of_all_.under_way, load) -
         total(redeem) - total(take_back) - total(trust) - total(settle);
}

std::uint64_t Books::least_next_seq(Native::Name card) const {
  const auto used = numbers_.find(card);
  if (used == numbers_.end()) return 0;
  return std::uint64_t{used->second.rbegin()->first} + 1;
}

}  // namespace mondex::issuer
