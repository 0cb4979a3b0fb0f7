#include "tools/issuer/order.hpp"

#include <algorithm>

#include "tools/issuer/evidence.hpp"
#include "world/errors.hpp"

namespace mondex::issuer {

namespace {

/// A retirement's last event is never the one that takes the balance back.
bool was_cut_short(const Receipt& receipt) {
  const Event& last = receipt.events.back();
  return last.state == Event::State::unknown ||
         (last.kind == Event::Kind::take_back && last.reported);
}

}  // namespace

bool Order::covers(const Event& event) const {
  const bool is_its_kind =
      command_of(event.kind) == command ||
      (event.kind == Event::Kind::settle && command == Event::Kind::write_off);
  return is_its_kind && event.id == id &&
         event.card == card.value_or(event.card) &&
         event.value == value.value_or(event.value);
}

Wide Receipt::total(Event::Kind kind) const {
  Wide sum = 0;
  for (const Event& each : events) sum += each.kind == kind ? each.value : 0;
  return sum;
}

bool Receipt::is_reported() const {
  return std::ranges::all_of(events, &Event::reported);
}

std::optional<Receipt> earlier_with_id(const Books& books, const Order& order) {
  std::vector<Event> events = books.events_with_id(order.id);
  std::erase_if(events, [](const Event& each) {
    return each.state == Event::State::called_off;
  });
  if (events.empty()) return std::nullopt;
  Receipt earlier{events.front().card, events, true};
  const Event& first = events.front();
  const std::string owner =
      fmt::format("that id belongs to event {}, the {} of {} for card {}",
                  first.number, word(first.kind), first.value, first.card);
  if (command_of(first.kind) != order.command || !order.covers(first))
    throw world::Refused(owner);
  if (was_cut_short(earlier)) {
    throw world::Refused(owner +
                         ", whose order was ended when the card was written "
                         "off; anything more needs a new id");
  }
  return earlier;
}

void mark_reported(Scheme& scheme, const Receipt& receipt) {
  if (receipt.is_reported()) return;
  Entries entries{.events = receipt.events};
  for (Event& each : entries.events) {
    if (each.state == Event::State::under_way) each.state = Event::State::done;
    each.reported = true;
  }
  scheme.commit(entries);
}

void Closing::add(Event::Kind kind, Wide value) {
  events_.push_back(
      {.number = scheme_.books().count_of_events() + events_.size() + 1,
       .kind = kind,
       .state = Event::State::done,
       .card = card_,
       .value = value,
       .id = id_});
  handed_back_ += value;
}

Wide Closing::payable_debt() const {
  const Books& books = scheme_.books();
  const Wide owed = books.owed(card_);
  const bool is_sound =
      owed > 0 && !is_in_doubt(books, card_) &&
      (consent_.on_trust || !books.is_blocked(card_)) &&
      (consent_.at_a_loss || handed_back_ + owed <= books.circulation());
  return is_sound ? owed : 0;
}

void Closing::settle() {
  if (const Wide debt = payable_debt(); debt > 0)
    add(Event::Kind::settle, debt);
}

void Closing::commit() {
  if (!events_.empty()) scheme_.commit({.events = events_});
}

}  // namespace mondex::issuer
